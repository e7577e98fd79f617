"""Readers for span SRL. Each takes every span format; its name says which one errors assume."""

from allennlp.data import DatasetReader

from srl_plugins.corpus import chinese_propbank, conll2005, gold_conll, json_lines
from srl_plugins.corpus.formats import SPAN_FORMATS
from srl_plugins.dataset_readers.base import SentenceReader


class SpanReader(SentenceReader):
    family = "span roles"
    family_formats = (*SPAN_FORMATS, chinese_propbank.NAME)


@DatasetReader.register("srl_conll2005")
class Conll2005Reader(SpanReader):
    """CoNLL-2005 in any column layout, or as separate words and props files."""

    own_format = conll2005.FULL.NAME


@DatasetReader.register("srl_chinese_propbank")
class ChinesePropBankReader(SpanReader):
    """The raw release, given as `{"propositions", "treebank", "split"}`, or bracket columns."""

    own_format = "conll2005_4"


@DatasetReader.register("srl_jsonlines")
class JsonLinesReader(SpanReader):
    """The JSON lines of He et al. 2018 and Xia et al. 2020."""

    own_format = json_lines.NAME


@DatasetReader.register("srl_conll2012")
class Conll2012Reader(SpanReader):
    """CoNLL-2012, or PropBank's own `.gold_conll` files."""

    own_format = gold_conll.CONLL2012.NAME

"""The layouts of annotation tools and of other languages' PropBanks, and masked words."""

import json
from dataclasses import replace

import pytest
from allennlp.common.checks import ConfigurationError

from srl_plugins.corpus import CorpusError, Tree, detect_format, read_corpus, write_corpus
from srl_plugins.corpus.formats.syntax_columns import constituents, lemmas, tags
from srl_plugins.dataset_readers import read_location
from srl_plugins.dataset_readers.dependency import UniversalPropositionsReader
from srl_plugins.dataset_readers.span import Conll2005Reader
from srl_plugins.dataset_readers.treebank import TreebankReader
from tests.data import FIXTURES, frame, propositions, shared
from tests.runs import allennlp

PUBLISHED = FIXTURES / "published"
UP2 = {"props": str(PUBLISHED / "up2.conllup"), "words": str(PUBLISHED / "up2-treebank.conllu")}
HEADS = frame(2, (1, "ARG0"), (3, "ARG1"), (4, "ARGM-TMP"), roleset="hunt.01")
SPANS = frame(2, (0, 2, "ARG0"), (3, "ARG1"), (4, "ARGM-TMP"), roleset="hunt.01")


def written(tmp_path, text, name="corpus"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


def edited(tmp_path, name, old, new):
    text = (PUBLISHED / name).read_text(encoding="utf-8")
    assert old in text
    return written(tmp_path, text.replace(old, new))


def conll2012(words, lemma, sense):
    first, second = words
    return (
        f"a.txt\t0\t0\t{first}\t-\t-\t-\t-\t-\t-\t*\t(ARG0*)\t-\n"
        f"a.txt\t0\t1\t{second}\t-\t-\t{lemma}\t{sense}\t-\t-\t*\t(V*)\t-\n"
    )


@pytest.mark.parametrize(
    ("lemma", "sense", "roleset"),
    [
        ("-", "null", None),
        ("hunt", "null", None),
        ("-", "01", None),
        ("-", "hunt.01", "hunt.01"),
        ("hunt", "hunt.01", "hunt.01"),
        ("-", "Hunting", "Hunting"),
        ("hunt", "01", "hunt.01"),
    ],
)
def test_webanno_rolesets(lemma, sense, roleset, tmp_path):
    (sentence,) = read_corpus(written(tmp_path, conll2012(["Owls", "hunt"], lemma, sense)))
    assert sentence.frames == (frame(1, (0, "ARG0"), roleset=roleset),)
    assert sentence.frames[0].lemma == (None if lemma == "-" else lemma)


def test_webanno_conll2009_without_a_sense(tmp_path):
    text = (FIXTURES / "dependency/dev.conll09").read_text().replace("fix.02", "null")
    assert next(read_corpus(written(tmp_path, text))).frames == (
        frame(1, (0, "ARG0"), (3, "ARG1")),
    )


def test_a_skeleton_is_refused_unless_its_words_are_given(tmp_path):
    skeleton = written(tmp_path, conll2012(["[WORD]"] * 2, "hunt", "01"))
    with pytest.raises(CorpusError, match=r"line 1: the words are masked as \[WORD\]"):
        list(read_corpus(skeleton))
    with pytest.raises(ConfigurationError, match="masked"):
        list(Conll2005Reader().read(skeleton))
    treebank = "# text\n1\tOwls\t_\t_\t_\t_\t2\tnsubj\t_\t_\n2\thunt\t_\t_\t_\t_\t0\troot\t_\t_\n"
    for text in "Owls\nhunt\n", treebank:
        (filled,) = read_location({"props": skeleton, "words": written(tmp_path, text, "text")})
        assert filled.words == ("Owls", "hunt")


def test_a_treebank_without_its_text_is_refused(tmp_path):
    blank = "1\t_\t_\tX\t_\t_\t0\troot\t_\t_\n\n"
    with pytest.raises(ConfigurationError, match="masked as _"):
        list(TreebankReader().read(written(tmp_path, blank)))
    with_text = written(tmp_path, blank + blank.replace("_", "Go", 1))
    assert len(list(TreebankReader().read(with_text))) == 2


def test_propbank_br():
    first, second = Conll2005Reader().sentences(PUBLISHED / "propbank_br.conll")
    assert first.words == ("As", "corujas", "caçam", "ratos", "hoje")
    assert first.frames == (replace(SPANS, roleset=None),)
    assert (first.frames[0].lemma, lemmas(first)[1], tags(first)[2]) == ("caçar", "coruja", "v-fin")
    assert first.tree.heads == (2, 3, 0, 3, 3)
    assert [phrase.role for phrase in constituents(first)] == ["NP", "FCL", "VP", "NP", "ADVP"]
    assert second.frames == ()


def test_propbank_br_with_clauses_for_heads(tmp_path):
    rows = [
        "1 Ela  ela  PRON  F (FCL* (FCL* (FCL(NP*) -   (A0*)",
        "2 riu  rir  V-FIN 3S *)   *)    (VP*))    rir (V*)",
    ]
    (sentence,) = read_corpus(written(tmp_path, "\n".join(rows)))
    assert (sentence.frames, sentence.tree) == ((frame(1, (0, "ARG0")),), None)


def test_pbsense():
    first, second = UniversalPropositionsReader().sentences(PUBLISHED / "pbsense.conllu")
    assert first.frames == (replace(HEADS, roleset="pyytää.2"),)
    assert (second.frames, second.labelled) == ((), True)
    assert len(list(TreebankReader().read(PUBLISHED / "pbsense.conllu"))) == 2


def test_pbsense_is_found_however_few_its_predicates(tmp_path):
    labelled, plain, _ = (PUBLISHED / "pbsense.conllu").read_text(encoding="utf-8").split("\n\n")
    text = "\n\n".join([plain, labelled, *[plain] * 300])
    assert detect_format(written(tmp_path, text)) == "pbsense"


@pytest.mark.parametrize(
    ("name", "format_name"), [("pbsense.conllu", "pbsense"), ("propbank_br.conll", "propbank_br")]
)
def test_a_file_is_written_back_as_it_was(name, format_name, tmp_path):
    write_corpus(tmp_path / "copy", read_corpus(PUBLISHED / name), format_name)
    assert (tmp_path / "copy").read_bytes() == (PUBLISHED / name).read_bytes()


def test_predictions_replace_the_gold_edges(tmp_path):
    predicted = (frame(1, (0, "C-ARG1"), (3, "ARGM-LOC"), roleset="pöllö.1"),)
    sentence = replace(next(read_corpus(PUBLISHED / "pbsense.conllu")), frames=predicted)
    write_corpus(tmp_path / "out", [sentence], "pbsense")
    assert next(read_corpus(tmp_path / "out")).frames == predicted


@pytest.mark.parametrize(
    ("reader", "expected"), [(UniversalPropositionsReader, HEADS), (Conll2005Reader, SPANS)]
)
def test_universal_propositions_2_gives_each_family_its_arguments(reader, expected, tmp_path):
    first, second = sentences = list(reader().sentences(UP2))
    assert (first.words[1:3], first.frames, second.frames) == (("Eulen", "jagen"), (expected,), ())
    assert (second.words, second.tree) == (("in", "dem"), Tree((0, 1), ("root", "det")))
    assert tags(first)[2] == "VERB"
    write_corpus(tmp_path / "merged", sentences, first.source.format)
    assert list(read_corpus(tmp_path / "merged")) == sentences


@pytest.mark.parametrize(("suffix", "expected"), [("conll09", HEADS), ("conll05", SPANS)])
def test_universal_propositions_2_is_converted(suffix, expected, tmp_path):
    allennlp("srl-convert", json.dumps(UP2), tmp_path / f"out.{suffix}")
    assert next(read_corpus(tmp_path / f"out.{suffix}")).frames == (expected,)


def test_universal_propositions_2_needs_its_own_treebank(tmp_path):
    with pytest.raises(CorpusError, match="needs those of its UD treebank"):
        list(read_corpus(UP2["props"]))
    for old, new, cause in ("s1", "s7", "lacks it"), ("\n2\tdem", "\n#", "has 1 words"):
        with pytest.raises(ConfigurationError, match=f"up2.conllup, line .* treebank {cause}"):
            list(read_location(UP2 | {"words": edited(tmp_path, "up2-treebank.conllu", old, new)}))


def test_of_overlapping_spans_the_narrower_is_kept(tmp_path):
    path = edited(tmp_path, "up2.conllup", "A1:4-4", "A1:4-5")
    first, _ = Conll2005Reader().sentences(UP2 | {"props": path})
    assert [argument.role for argument in first.frames[0].arguments] == ["ARG0", "ARGM-TMP"]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("pbsense.conllu", "3:PBArg_0", "9:PBArg_0", "line 3: '9:PBArg_0' is not"),
        ("up2.conllup", "A1:4|", "A1:9|", "line 5: 'A1:9' is not"),
        ("up2.conllup", "\n4\t_\t_\t_", "\n4\t_\t_", "line 6: the row has 3 columns"),
        ("propbank_br.conll", "(A1*)", "(A1*", "line 4: the bracket"),
    ],
)
def test_a_bad_row_is_named(name, old, new, message, tmp_path):
    with pytest.raises(CorpusError, match=message):
        list(read_corpus(edited(tmp_path, name, old, new)))


def test_the_finnish_propbank_reads_as_its_conversion():
    native, converted = (
        list(read_corpus(shared(f"data/fi/srl-dep/fipb-{name}.gz")))
        for name in ("ud-dev.conllu", "dev.conll09")
    )
    assert native == converted


@pytest.mark.parametrize(
    ("reader", "suffix"),
    [(UniversalPropositionsReader, "conll09"), (Conll2005Reader, "words-props")],
)
def test_the_chinese_propositions_read_as_their_conversion(reader, suffix):
    folder = shared("data/zh/srl-up2")
    location = {
        "props": folder / "zh_gsd-up-dev.conllup.gz",
        "words": folder / "zh_gsd-ud-r2.9-dev.conllu.gz",
    }
    found, due = reader().sentences(location), read_corpus(folder / f"zh_gsd-dev.{suffix}.gz")
    assert [frames for _, frames in propositions(found)] == [f for _, f in propositions(due)]


@pytest.mark.parametrize(
    ("method", "location"),
    [
        ("mixture", UP2),
        ("span_baseline", UP2),
        ("mixture", str(PUBLISHED / "pbsense.conllu")),
        ("span_baseline", str(PUBLISHED / "propbank_br.conll")),
    ],
    ids=["heads", "spans", "pbsense", "propbank_br"],
)
def test_evaluate_writes_its_predictions(method, location, archive_of, tmp_path):
    argument = json.dumps(location) if isinstance(location, dict) else location
    allennlp("evaluate", archive_of(method), argument, "--predictions-output-file", tmp_path / "a")
    found, gold = read_corpus(tmp_path / "a"), read_location(location)
    assert [(s.words, s.predicates) for s in found] == [(s.words, s.predicates) for s in gold]

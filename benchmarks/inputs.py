"""The test set as raw text, with its gold predicates."""

from bisect import bisect_right
from typing import Any

from benchmarks.setting import Setting
from srl_plugins.corpus import Sentence
from srl_plugins.corpus.formats import conllu
from srl_plugins.text.edits import Span
from srl_plugins.text.segmentation import Segmenter


def raw_inputs(setting: Setting, split: str) -> list[dict[str, Any]]:
    """Each `# text` line, with the places that its predicates have among our own words."""
    segmenter, inputs = Segmenter("en"), []
    for sentence in setting.sentences(spans=False, split=split):
        text, spans = text_and_word_spans(sentence)
        own_starts = [start for start, _ in segmenter.words(text)]
        predicates = [bisect_right(own_starts, spans[word][0]) - 1 for word in sentence.predicates]
        inputs.append({"sentence": text, "predicates": predicates})
    return inputs


def text_and_word_spans(sentence: Sentence) -> tuple[str, list[Span]]:
    text, end, spans = conllu.comment(sentence, "text") or "", 0, []
    for word in sentence.words:
        start = text.index(word, end)
        end = start + len(word)
        spans.append((start, end))
    return text, spans

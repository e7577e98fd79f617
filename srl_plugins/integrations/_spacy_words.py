"""A spaCy `Doc`'s sentences, in the words that the model knows."""

from bisect import bisect
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy
from spacy.tokens import Doc, Span

from srl_plugins.corpus import Sentence

if TYPE_CHECKING:
    from srl_plugins.predictors.inputs import Passage
    from srl_plugins.predictors.pipeline import Pipeline


class Word(NamedTuple):
    """Whole tokens, how the model's corpus would write them, and their mended text."""

    span: Span
    spelling: str
    clean_text: str


def sentences_of(doc: Doc, pipeline: "Pipeline") -> list[list[Word]]:
    """The document's own sentences. If it has none, ours are set on it.

    Tokens that make up one of our words, such as `co`, `-` and `funded`, are read as that word. No
    token is split, and those that are only layout, such as a page number, are passed over.
    """
    from srl_plugins.text.segmentation import SegmentationError

    has_sentences = doc.has_annotation("SENT_START")
    try:
        sentences = _our_sentences(doc, pipeline)
    except SegmentationError:  # we have no tokenizer for the language
        if not has_sentences:
            raise
        text, spell = doc.text, pipeline.conventions.spell
        spans = (doc[token.i : token.i + 1] for token in doc if not token.is_space)
        sentences = [
            [Word(span, spell(text, span.start_char, span.end_char), span.text) for span in spans]
        ]
    if has_sentences:
        starts = [sentence.start for sentence in doc.sents] if len(doc) else []
        words = (word for sentence in sentences for word in sentence)
        return [list(run) for _, run in groupby(words, lambda w: bisect(starts, w.span.start))]
    # Setting each token's own flag would check the whole document each time.
    flags = numpy.full((len(doc), 1), -1)
    flags[[0, *(sentence[0].span.start for sentence in sentences[1:])]] = 1
    doc.from_array(["SENT_START"], flags.astype(numpy.uint64))
    return sentences


def passage_of(text: str, words: list[Word], pipeline: "Pipeline") -> "Passage":
    """A sentence with its places in the document's `text`, so that results keep its wording."""
    from srl_plugins.predictors.inputs import InputError, Passage

    spans = tuple((word.span.start_char, word.span.end_char) for word in words)
    try:
        (passage,) = pipeline.split({"tokens": [word.spelling for word in words]})
    except InputError as error:
        return Passage(Sentence(()), text, ((spans[0][0], spans[-1][1]),), str(error))
    clean_text, clean_spans, end = "", [], spans[0][0]
    for word, span in zip(words, spans, strict=True):
        clean_text += " " * (span[0] > end) + word.clean_text
        clean_spans.append((len(clean_text) - len(word.clean_text), len(clean_text)))
        end = span[1]
    return replace(
        passage, text=text, spans=spans, clean_text=clean_text, clean_spans=tuple(clean_spans)
    )


class _Run(NamedTuple):
    sentence: int
    first_token: int
    end_token: int
    clean_start: int
    clean_end: int


def _our_sentences(doc: Doc, pipeline: "Pipeline") -> list[list[Word]]:
    clean, sentences = pipeline.segmenter.split(doc.text)
    token_starts = doc.to_array("IDX").tolist()
    runs: list[_Run] = []
    for number, spans in enumerate(sentences):
        for clean_span, (start, end) in zip(spans, clean.original_spans(spans), strict=True):
            tokens = bisect(token_starts, start) - 1, bisect(token_starts, end - 1)
            if runs and tokens[0] < runs[-1].end_token:
                runs[-1] = runs[-1]._replace(end_token=tokens[1], clean_end=clean_span[1])
            else:
                runs.append(_Run(number, *tokens, *clean_span))

    def word(run: _Run) -> Word:
        spelling = pipeline.conventions.spell(clean.text, run.clean_start, run.clean_end)
        return Word(
            doc[run.first_token : run.end_token],
            spelling,
            clean.text[run.clean_start : run.clean_end],
        )

    return [list(map(word, group)) for _, group in groupby(runs, lambda run: run.sentence)]

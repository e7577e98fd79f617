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
    """Whole tokens, and the part of the document's mended text that they stand for."""

    span: Span
    clean_text: str
    clean_span: tuple[int, int]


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
        text = doc.text
        spans = (doc[token.i : token.i + 1] for token in doc if not token.is_space)
        sentences = [[Word(span, text, (span.start_char, span.end_char)) for span in spans]]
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
    clean_text, clean_spans = words[0].clean_text, tuple(word.clean_span for word in words)
    tokens = [pipeline.conventions.spell(clean_text, *span) for span in clean_spans]
    try:
        (passage,) = pipeline.split({"tokens": tokens})
    except InputError as error:
        return Passage(Sentence(()), text, ((spans[0][0], spans[-1][1]),), str(error))
    return replace(passage, text=text, spans=spans, clean_text=clean_text, clean_spans=clean_spans)


def _our_sentences(doc: Doc, pipeline: "Pipeline") -> list[list[Word]]:
    clean, clean_sentences = pipeline.segmenter.split(doc.text)
    token_starts = doc.to_array("IDX").tolist()
    sentences: list[list[Word]] = []
    last: list[Word] = []  # the sentence of the latest word
    for clean_spans in clean_sentences:
        sentences.append([])
        for place, (start, end) in zip(clean_spans, clean.original_spans(clean_spans), strict=True):
            first, stop = bisect(token_starts, start) - 1, bisect(token_starts, end - 1)
            if last and first < last[-1].span.end:  # words that share a token become one
                joined = last.pop()
                first, place = joined.span.start, (joined.clean_span[0], place[1])
            else:
                last = sentences[-1]
            last.append(Word(doc[first:stop], clean.text, place))
    return list(filter(None, sentences))

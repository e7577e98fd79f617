"""`python -m benchmarks.spanish RELEASE`: splitting, lemmas and role meanings against AnCora's."""

import argparse
import textwrap
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import srl_plugins
from benchmarks import ancora_text, typesetting
from benchmarks.ancora_text import Paragraph
from srl_plugins.corpus import Sentence
from srl_plugins.preparation.ancora import read_release
from srl_plugins.reports.rendering import Table, percent, render_tables
from srl_plugins.scoring.counts import Counts
from srl_plugins.text import Segmenter

_SEGMENTER = Segmenter("es")
_SYLLABLES = partial(typesetting.syllable_ends, patterns="es")
_LAYOUTS: dict[str, Callable[[str], str]] = {
    "wrapped at 40": lambda text: textwrap.fill(text, 40, break_on_hyphens=False),
    "wrapped at 72": lambda text: textwrap.fill(text, 72, break_on_hyphens=False),
    "hyphenated at 60": lambda text: "\n".join(typesetting.wrap(text, 60, _SYLLABLES)),
}


def splitting(paragraphs: Sequence[Paragraph]) -> Table:
    words = sentences = Counts()
    for text, due in paragraphs:
        found = list(_SEGMENTER.sentences(text))
        words += Counts.of_sets(*({span for s in side for span in s} for side in (found, due)))
        sentences += Counts.of_sets(*({(s[0][0], s[-1][1]) for s in side} for side in (found, due)))
    rows = [["words", percent(words.f1)], ["sentences", percent(sentences.f1)]]
    return Table("Splitting text rebuilt from AnCora", ["", "F1"], rows)


def layouts(paragraphs: Sequence[Paragraph]) -> Table:
    def split(text: str) -> list[tuple[str, ...]]:
        clean, sentences = _SEGMENTER.split(text)
        return [tuple(clean.text[slice(*span)] for span in spans) for spans in sentences]

    expected, rows = [split(text) for text, _ in paragraphs], []
    for name, lay_out in _LAYOUTS.items():
        found = [set(split(lay_out(text))) for text, _ in paragraphs]
        kept = [s in own for own, due in zip(found, expected, strict=True) for s in due]
        rows.append([name, percent(sum(kept) / len(kept))])
    return Table("Sentences that keep their words", ["layout", "%"], rows)


def meanings(corpus: Sequence[Sentence], archive: str) -> Table:
    """With the corpus's words and verbs."""
    inputs = ({"tokens": s.words, "predicates": s.predicates} for s in corpus)
    results = srl_plugins.load(archive).pipeline.run(inputs)
    lemmas, roles = [], []
    for gold, result in zip(corpus, results, strict=True):
        for due, found in zip(gold.labelled_frames, result.frames, strict=True):
            lemmas.append((found.lemma or "").replace(" ", "_") == due.lemma)
            given = {(a.start, a.end, a.role): a.role_meaning for a in found.arguments}
            thematic = ((a.meaning, (a.start, a.end, a.role)) for a in due.arguments if a.meaning)
            roles += [given[key] == meaning for meaning, key in thematic if key in given]
    parts = {"lemmas": lemmas, "meanings of numbered arguments that are right": roles}
    rows = [[name, len(own), percent(sum(own) / len(own))] for name, own in parts.items()]
    return Table(archive, ["", "count", "% right"], rows)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.spanish", description=__doc__)
    parser.add_argument("release", type=Path, help="AnCora 3.0.1es, packed or not")
    parser.add_argument("--split", choices=("train", "dev", "test"), default="dev")
    parser.add_argument("--model", help="an archive, for its lemmas and role meanings")
    args = parser.parse_args()
    corpus = list(read_release([args.release], args.split))
    paragraphs = list(ancora_text.paragraphs(corpus))
    tables = [splitting(paragraphs), layouts(paragraphs)]
    if args.model:
        tables.append(meanings(corpus, args.model))
    print(render_tables(tables, "markdown"))


if __name__ == "__main__":
    main()

"""`python -m benchmarks.layout DATA`: whether layout changes what the model is given.

The same sentences of the same words give the same frames, so no model is needed.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from random import Random

from more_itertools import chunked, split_after

from benchmarks import prose, typesetting
from srl_plugins.reports.rendering import Table, render_tables
from srl_plugins.text import Conventions, Segmenter

_PER_GENRE = 100
_SEGMENTER, _CONVENTIONS = Segmenter("en"), Conventions()


def model_words(text: str) -> list[list[str]]:
    clean, sentences = _SEGMENTER.split(text)
    return [[_CONVENTIONS.spell(clean.text, *span) for span in spans] for spans in sentences]


def sample_paragraphs(data: Path, split: str, per_genre: int = _PER_GENRE) -> list[str]:
    by_genre: dict[str, list[str]] = defaultdict(list)
    for genre, source, text in prose.documents(data, split):
        by_genre[genre] += prose.paragraphs(text, source)
    samples = (Random(0).sample(found, min(per_genre, len(found))) for found in by_genre.values())
    return [paragraph for sample in samples for paragraph in sample]


def unchanged(paragraphs: list[str]) -> Table:
    expected, rows = list(map(model_words, paragraphs)), []
    for name, lay_out in typesetting.LAYOUTS.items():
        random = Random(0)
        found = [model_words(lay_out(paragraph, random)) for paragraph in paragraphs]
        same = sum(words == clean for words, clean in zip(found, expected, strict=True))
        rows.append([name, f"{100 * same / len(paragraphs):.1f}"])
    title = f"Of {len(paragraphs):,} paragraphs, those that keep their sentences and words"
    return Table(title, ["layout", "%"], rows)


def pages(data: Path, split: str) -> Iterator[tuple[str, list[str]]]:
    """Texts of several lines, each line a heading, an item, a post or a paragraph."""
    for genre, source, text in prose.documents(data, "dev"):
        if genre in ("instructions", "legal") and source in prose.UNWRAPPED:
            yield genre, [line.strip() for line in text.split("\n") if line.strip()]
    for name in prose.TREEBANKS:
        for document in prose.treebank(data, name, split):
            texts = [text for text, _ in document]
            groups = split_after(texts, lambda text: not prose.PUNCTUATED.search(text))
            yield f"{name}, a paragraph a line", list(map(" ".join, groups))
            if name == "EWT":
                posts = [text.rstrip(". ") or text for text in texts if len(text) < 140]
                for lines in chunked(posts, 6):
                    yield "EWT, posts without full stops", lines
                    yield "EWT, the same in lower case", list(map(str.lower, lines))


def line_ends(data: Path, split: str) -> Table:
    counts: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for kind, lines in pages(data, split):
        found = {spans[0][0] for spans in _SEGMENTER.sentences("\n".join(lines))}
        starts = set(accumulate(len(line) + 1 for line in lines[:-1]))
        counts[kind][0] += len(starts)
        counts[kind][1] += len(starts - found)
    rows = [[kind, *figures] for kind, figures in counts.items()]
    return Table("Line ends that end a sentence", ["text", "true", "missed"], rows)


def transcripts(data: Path, split: str) -> Table:
    rows = []
    for name in prose.TREEBANKS:
        true = found = right = 0
        for document in prose.treebank(data, name, split):
            texts = list(filter(None, (typesetting.as_transcript(text) for text, _ in document)))
            if len(" ".join(texts).split()) > 100:
                starts = set(accumulate(len(text) + 1 for text in texts[:-1]))
                cuts = {spans[0][0] for spans in _SEGMENTER.sentences(" ".join(texts))} - {0}
                true, found, right = (
                    true + len(starts),
                    found + len(cuts),
                    right + len(starts & cuts),
                )
        rows.append([name, true, found, right])
    return Table("Documents without punctuation", ["", "sentence ends", "cuts", "both"], rows)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.layout", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds en/text and the treebanks")
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    args = parser.parse_args()
    tables = [
        unchanged(sample_paragraphs(args.data, args.split)),
        line_ends(args.data, args.split),
        transcripts(args.data, args.split),
    ]
    print(render_tables(tables, "markdown"))


if __name__ == "__main__":
    main()

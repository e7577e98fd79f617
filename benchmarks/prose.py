"""Real text for fitting and measuring the splitter, from the folder of the open corpora."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from more_itertools import split_before

GENRES = (
    "biomedical",
    "fiction",
    "government",
    "instructions",
    "legal",
    "news",
    "non-fiction",
    "science",
    "speech",
    "travel",
    "web",
)
# Sources that are not wrapped, so that each of their lines is a heading, an item or a paragraph.
UNWRAPPED = ("based.cooking", "site-policy", "standardebooks", "onestop")
TREEBANKS = {"EWT": "treebank-ud-ewt/en_ewt-ud", "GUM": "treebank-ud-gum/en_gum-ud"}
PUNCTUATED = re.compile(r"""[.!?…]["'”’)\]]*(\s?\[[^\]]*\])*$""")


def documents(data: Path, split: str) -> Iterator[tuple[str, str, str]]:
    """The genre, source and text of each. MASC is the test split, and a fifth of the rest dev."""
    for genre in GENRES:
        with gzip.open(data / f"en/text/{genre}.jsonl.gz", "rt", encoding="utf-8") as lines:
            for record in map(json.loads, lines):
                source = record["id"].partition("/")[0]
                is_dev = zlib.crc32(record["id"].encode()) % 5 == 0
                if split == ("test" if source == "masc" else "dev" if is_dev else "train"):
                    yield genre, source, record["text"]


def blocks(text: str, source: str) -> list[str]:
    """The headings, items and paragraphs, each on one line."""
    return [" ".join(block.split()) for block in text.split(_separator(source))]


def _separator(source: str) -> str:
    return "\n" if source in UNWRAPPED else "\n\n"


def paragraphs(text: str, source: str) -> Iterator[str]:
    """Those of 20 to 250 words that begin with a capital and end with a stop, each on one line."""
    for block in text.split(_separator(source)):
        words = block.split()
        is_prose = 20 <= len(words) <= 250 and words[0].lstrip('"“')[:1].isupper()
        if is_prose and PUNCTUATED.search(words[-1]) and not _hides_a_heading(block):
            yield " ".join(words)


def _hides_a_heading(block: str) -> bool:
    *lines, _ = block.strip().split("\n")
    width = max(map(len, lines), default=0)
    return any(len(line) < 0.6 * width and not PUNCTUATED.search(line) for line in lines)


def treebank(data: Path, name: str, split: str) -> list[list[tuple[str, list[list[str]]]]]:
    """For each document, each sentence's text and the columns of its words."""
    path = data / f"en/{TREEBANKS[name]}-{split}.conllu.gz"
    blocks = gzip.decompress(path.read_bytes()).decode().strip().split("\n\n")

    def sentence(block: str) -> tuple[str, list[list[str]]]:
        rows = [line.split("\t") for line in block.split("\n") if line[0] != "#"]
        text = block.partition("# text = ")[2].partition("\n")[0]
        return " ".join(text.split()), [row for row in rows if row[0].isdigit()]

    return [
        list(map(sentence, document))
        for document in split_before(blocks, lambda block: "# newdoc" in block)
    ]

"""Where the tests' corpora are, and made-up sentences and trees."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import strategies as st

from srl_plugins.corpus import Argument, Frame, Sentence, Tree, read_corpus

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "fixtures"


def shared(name):
    """A file of the open corpora, which are not in the repository. Skips the test without it."""
    path = Path(os.environ.get("SRL_SHARED", ROOT.parent / "shared"), name)
    if not path.exists():
        pytest.skip("the open corpora are absent; SRL_SHARED names their folder")
    return path


def fixture(name):
    return list(read_corpus(FIXTURES / name))


def ancora_release(parent):
    """A folder with a document of each split, under the release's names."""
    (folder := parent / "release/CESS-CAST-P").mkdir(parents=True)
    for name in "120_20011001", "120_20020301", "101_19991002":
        shutil.copyfile(FIXTURES / "ancora/owls.tbf.xml", folder / f"{name}.tbf.xml")
    (folder.parent / "COPYRIGHT").write_text("No corpus.")
    return folder.parent


def frame(predicate, *arguments, roleset=None):
    """An argument is (word, role) or (start, end, role)."""
    pieces = [Argument(*a) if len(a) == 3 else Argument(a[0], a[0] + 1, a[1]) for a in arguments]
    return Frame(predicate, tuple(sorted(pieces)), roleset)


def sentence(length, *frames):
    return Sentence(tuple(f"w{word}" for word in range(length)), frames, labelled=True)


def propositions(sentences):
    return [(s.words, [(f.predicate, f.arguments) for f in s.frames]) for s in sentences]


@st.composite
def head_lists(draw, max_words=9, several_roots=True):
    """Each word's head position in a random tree or forest. A root is its own head."""
    order = draw(st.permutations(range(draw(st.integers(1, max_words)))))
    heads = list(range(len(order)))
    for rank, word in enumerate(order[1:], start=1):
        heads[word] = order[draw(st.integers(0, rank if several_roots else rank - 1))]
    return heads


def as_tree(heads):
    numbered = tuple(0 if head == word else head + 1 for word, head in enumerate(heads))
    return Tree(numbered, ("dep",) * len(heads))


def ancestors(heads, word):
    """The word, its head, and so on to the root."""
    return [word] if heads[word] == word else [word, *ancestors(heads, heads[word])]


def walk(heads, start, end):
    """The words up from `start` to the lowest common ancestor, and those down from it to `end`."""
    rising, falling = ancestors(heads, start), ancestors(heads, end)
    for steps, word in enumerate(rising):
        if word in falling:
            return rising[: steps + 1], falling[: falling.index(word)][::-1]
    return None


def random_span_frame(random, length, predicate):
    """Non-overlapping arguments, with continuations and references, some of them orphans."""
    roles = ["ARG0", "ARG1", "ARGM-TMP", "C-ARG0", "C-ARG1", "R-ARG0"]
    arguments = []
    for start, stop in (0, predicate), (predicate + 1, length):
        while start < stop:
            end = random.randint(start + 1, min(stop, start + 2))
            if random.random() < 0.7:
                arguments.append((start, end, random.choice(roles)))
            start = end
    return frame(predicate, *arguments, roleset="verb.01")


def spans_of(sentence, predicate):
    """The words of each role of the first predicate that is this word."""
    found = next(f for f in sentence.frames if sentence.words[f.predicate] == predicate)
    return {a.role: " ".join(sentence.words[a.start : a.end]) for a in found.arguments}

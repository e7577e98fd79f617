"""The real files, against the counts that their description gives."""

import re

import pytest

from srl_plugins.corpus import read_corpus
from srl_plugins.corpus.formats.separate_files import read_layers
from tests.data import propositions, shared


def counts(sentences):
    annotated = [sentence for sentence in sentences if sentence.labelled]
    frames = [frame for sentence in annotated for frame in sentence.frames]
    return len(annotated), len(frames), sum(len(frame.arguments) for frame in frames)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("en/srl-dep/en_ewt-dev.conll09", (1974, 4977, 9662)),
        ("en/srl-dep/en_ewt-up-dev.conllu", (1974, 4977, 9662)),
        ("en/srl-dep/en_ewt-up-test.conllu", (2062, 4799, 9419)),
        ("fi/srl-dep/fipb-test.conll09", (648, 1548, 4098)),
        ("zh/srl-up1/zh-up-dev.conllu", (500, 1257, 2681)),
        ("zh/srl-up2/zh_gsd-dev.words-props", (500, 675, 956)),
        ("zh/srl-up2/zh_gsd-dev.jsonlines", (500, 675, 956)),
    ],
)
def test_counts(name, expected):
    assert counts(read_corpus(shared(f"data/{name}.gz"))) == expected


@pytest.mark.parametrize(
    "name",
    [
        "en_ewt-dev.words-props",
        "en_ewt-dev.jsonlines",
        "en_ewt-dev.propbank.gold_conll",
        "conll2012/en_ewt-dev.gold_conll",
    ],
)
def test_the_span_files_hold_the_same_propositions(name):
    expected = list(read_corpus(shared("data/en/srl-span/en_ewt-dev.conll05.gz")))
    assert counts(expected) == (1974, 4977, 9580)
    found = read_layers(shared(f"data/en/srl-span/{name}.gz"))
    assert propositions(found) == propositions(expected)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("en/treebank-ud-ewt/en_ewt-ud-r2.16-dev.conllu", (2001, 25147)),
        ("en/treebank-sd-gum/en_gum-sd-dev.conllx", (525, 11233)),
        ("zh/treebank-ud-gsd/zh_gsd-ud-dev.conllu", (500, 12663)),
        ("zh/treebank-sud-beginner/zh_beginner-sud-dev.conllu", (220, 2041)),
    ],
)
def test_treebank_counts(name, expected):
    trees = [sentence.tree for sentence in read_corpus(shared(f"data/{name}.gz"))]
    assert (len(trees), sum(len(tree.heads) for tree in trees)) == expected


def test_every_file_has_the_counts_of_its_description():
    """Its tables give sentences and words, and for roles predicates and arguments too."""
    tables = shared("data/README.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| (\S+)\.(conll09|props|conllu) \|" + r" (\d+) \|" * 4, tables)
    alike = {
        "conll09": ["conll09"],
        "props": ["props", "words-props", "conll05", "jsonlines", "trees.conllx", "*gold_conll"],
        "conllu": ["conllu", "conllx"],
    }
    unread = {
        path
        for path in shared("data").rglob("*.gz")
        if not path.name.endswith((".ids.gz", ".conllup.gz", ".tar.gz", ".jsonl.gz", ".tsv.gz"))
    }
    for stem, kind, *figures in rows:
        for path in [p for p in unread if any(p.match(f"{stem}.{s}.gz") for s in alike[kind])]:
            sentences = list(read_corpus(path))
            found = [len(sentences), sum(len(sentence.words) for sentence in sentences)]
            if kind != "conllu" and "trees" not in path.name:
                found += counts(sentences)[1:]
            assert found == list(map(int, figures[: len(found)])), path
            unread.remove(path)
    for split, due in {"dev": (1832, 4705), "test": (1698, 4463)}.items():
        sentences = list(read_corpus(path := shared(f"data/en/srl-masc/masc-{split}.conll05.gz")))
        assert (len(sentences), sum(len(own.predicates) for own in sentences)) == due
        unread.remove(path)
    assert not unread

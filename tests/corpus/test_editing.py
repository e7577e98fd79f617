"""Annotation follows its words through edits, distortions and our own file format."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl_plugins.corpus import Argument, CorpusError, Sentence, Tree, read_corpus, write_corpus
from srl_plugins.corpus.editing import edited
from srl_plugins.corpus.sentence import Beliefs
from srl_plugins.corpus.verb_forms import verb_form
from srl_plugins.dataset_readers import distortions
from srl_plugins.dataset_readers.distortions import distorted
from srl_plugins.text.word_shapes import is_emoji
from tests.data import as_tree, fixture, frame, head_lists, random_span_frame, sentence


@given(head_lists(several_roots=False), st.randoms(use_true_random=False))
def test_an_argument_keeps_those_of_its_words_that_stay(heads, random):
    length = len(heads)
    before = replace(sentence(length, random_span_frame(random, length, 0)), tree=as_tree(heads))
    layout = [0, *(word for word in range(1, length) if random.random() < 0.7)]
    layout.insert(random.randint(0, len(layout)), "new")
    after = edited(before, layout)

    def texts(own):
        spans = ((a.role, own.words[a.start : a.end]) for a in own.frames[0].pieces)
        kept = ((r, [w for w in words if w in after.words and w != "new"]) for r, words in spans)
        return [(role, words) for role, words in kept if words]

    assert texts(after) == texts(before)
    assert after.tree.word_on_cycle() is None
    assert len(after.tree.heads) == len(after.words)


def test_a_headline_keeps_a_preposition_that_looks_like_an_article():
    tree = Tree((0, 3, 1), ("sentence", "prep", "cd"))
    headline = distortions._as_headline(Sentence(("vio", "a", "Ana"), tree=tree), Random(0))
    assert headline.words == ("Vio", "a", "Ana")


def test_distortions_keep_the_roles_and_come_in_every_kind():
    originals = [
        edited(s, [*range(len(s.words)), str(n)])
        for s in fixture("span/train.conll05")
        for n in range(4)
    ]
    changed = [distorted(own, 1) for own in originals]
    assert [distorted(own, 0) for own in originals] == originals
    assert [distorted(own, 1) for own in originals] == changed
    for before, after in zip(originals, changed, strict=True):
        roles = [[[a.role for a in f.arguments] for f in s.frames] for s in (before, after)]
        assert roles[0] == roles[1]
    texts = [" ".join(own.words) for own in changed]
    assert any(map(str.islower, texts)) and any(map(str.isupper, texts))
    assert any(is_emoji(word) for own in changed for word in own.words)
    assert any(len(a.words) < len(b.words) for a, b in zip(changed, originals, strict=True))


def test_a_teachers_sentence_survives_its_file(tmp_path):
    beliefs = Beliefs((Argument(0, 1, "ARG0", 0.75),), (("sing.01", 0.5),))
    taught = replace(frame(1, (0, "ARG0"), roleset="sing.01"), beliefs=beliefs)
    tree = Tree((2, 0), ("nsubj", "root"))
    before = Sentence(("Birds", "sing"), (taught,), True, tree, tags=("NNS", "VBP"))
    write_corpus(tmp_path / "a.jsonl", [before], "annotations")
    (after,) = read_corpus(tmp_path / "a.jsonl")
    assert (after, after.tags, after.frames[0].beliefs) == (before, before.tags, beliefs)
    assert after.frames[0].beliefs.arguments[0].score == 0.75


@pytest.mark.parametrize(
    "rest",
    [
        '"frames": [{"index": 1, "spans": []}]',
        '"frames": [{"index": 0, "spans": [[0, 2, "A0"]]}]',
        '"frames": [{"index": 0, "spans": [], "beliefs": {"spans": [], "rolesets": {"a": 2}}}]',
        '"frames": [], "heads": [2], "relations": ["x"]',
        '"frames": [], "tags": []',
    ],
)
def test_a_bad_line_is_named(rest, tmp_path):
    (tmp_path / "a.jsonl").write_text(f'\n{{"words": ["a"], {rest}}}')
    with pytest.raises(CorpusError, match="line 2"):
        list(read_corpus(tmp_path / "a.jsonl"))


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ("PRP/3/nsubj:pass VBD/3/aux:pass VBN/0/root", ["auxiliary", "passive"]),
        ("PRP/3/nsubj VBZ/3/aux VBN/0/root VBN/3/conj", ["auxiliary", "active", "active"]),
        ("NN/0/root VBN/1/acl VBN/2/conj", ["passive", "passive"]),
        ("VBZ/3/aux VBN/3/cop JJ/0/root", ["auxiliary", "active"]),
    ],
)
def test_voice(columns, expected):
    tags, heads, relations = zip(*(word.split("/") for word in columns.split()), strict=True)
    tree = Tree(tuple(map(int, heads)), relations)
    assert [verb_form(i, tree, tags) for i, tag in enumerate(tags) if tag[0] == "V"] == expected

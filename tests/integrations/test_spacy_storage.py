"""Frames through what spaCy does to a `Doc`: merging, splitting, joining, cutting and saving."""

import json
import pickle
import re
from dataclasses import replace
from itertools import product
from unittest import mock

import pytest
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from srl_plugins.integrations import _spacy_pipe  # noqa: F401 (registers `_.srl_frames`)
from srl_plugins.integrations._spacy_frames import set_frames
from srl_plugins.results import LabelledArgument, LabelledFrame, LabelledSentence
from tests.data import FIXTURES

STORED = FIXTURES / "spacy"
TEXT = "Old cats never eat grass. ??? Goats eat grass"


def eating(index, score, *arguments):
    labelled = tuple(
        LabelledArgument(role, "", start, end, score, head_index=end - 1, role_meaning=role.lower())
        for role, start, end in arguments
    )
    negated = any(argument.role == "ARGM-NEG" for argument in labelled)
    frame = LabelledFrame("eat", index, score, "", (), labelled, "eat.01", negated=negated)
    return LabelledSentence((), (replace(frame, roleset_score=score / 2),))


def labelled(text=TEXT, *sentences):
    """Each sentence is its first token, its end, and its result."""
    sentences = sentences or (
        (0, 6, eating(3, 0.912345, ("ARG0", 0, 2), ("ARGM-NEG", 2, 3), ("ARG1", 4, 5))),
        (6, 9, LabelledSentence((), (), error="Too long.")),
        (9, 12, eating(1, 0.654321, ("ARG0", 0, 1), ("ARG1", 2, 3))),
    )
    words, spaces = zip(*re.findall(r"(\w+|\S)( ?)", text), strict=True)
    doc = Doc(Vocab(), list(words), list(map(bool, spaces)))
    set_frames(doc, [([doc[i : i + 1] for i in range(a, b)], result) for a, b, result in sentences])
    return doc


def facts(doc):
    """All that does not depend on the tokens, of the last two frames."""
    return [
        (
            (f.predicate.text, f.roleset, f.negated, f.score, f.roleset_score),
            [(span.label_, span.text) for span in f.arguments],
            (
                f.scores,
                f.role_meanings,
                [head in span for head, span in zip(f.heads, f.arguments, strict=True)],
            ),
        )
        for f in doc._.srl_frames[-2:]
    ]


def merged(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2] if doc[0].text == "Old" else doc[-6:-3])
    return doc


def split(doc):
    with doc.retokenize() as retokenizer:
        token = next(token for token in doc if token.text == "never")
        retokenizer.split(token, ["n", "ever"], [(token, 1), (token, 1)])
    return doc


RETOKENIZINGS = {
    "nothing": lambda doc: doc,
    "merging": merged,
    "merging twice": lambda doc: merged(merged(doc)),
    "splitting": split,
    "as many merged as split": lambda doc: split(merged(doc)),
    "copying, then merging": lambda doc: merged(doc.copy()),
}
SAVINGS = {
    "DocBin": lambda doc: next(
        DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(Vocab())
    ),
    "bytes": lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
    "JSON": lambda doc: Doc(Vocab()).from_json(json.loads(json.dumps(doc.to_json()))),
    "pickling": lambda doc: pickle.loads(pickle.dumps(doc)),
    "joining": lambda doc: Doc.from_docs([doc, doc]),
    "copying": lambda doc: doc.copy(),
}


@pytest.mark.parametrize(("retokenizing", "saving"), list(product(RETOKENIZINGS, SAVINGS)))
def test_frames_survive_whole_without_being_read(retokenizing, saving):
    doc = SAVINGS[saving](RETOKENIZINGS[retokenizing](labelled()))
    assert [span.text for span in doc.spans["srl"]][-3:] == ["eat", "Goats", "grass"]
    assert facts(doc) == facts(labelled())
    error = doc.spans["srl"].attrs["errors"][-1]
    assert (doc[error["start"] : error["end"]].text, error["error"]) == ("???", "Too long.")


@pytest.mark.parametrize(("first", "second"), list(product(SAVINGS, SAVINGS)))
def test_a_loaded_document_is_saved_again_before_or_after_merging(first, second):
    assert facts(SAVINGS[second](SAVINGS[first](labelled()))) == facts(labelled())
    doc = merged(SAVINGS[first](labelled()))
    assert facts(doc) == facts(SAVINGS[second](doc)) == facts(labelled())


def test_an_argument_grows_with_its_token_and_keeps_its_head():
    doc = labelled("So old cats eat", (1, 4, eating(2, 0.9, ("ARG0", 0, 2))))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert doc.spans["srl"][1].text == "So old cats"
    (frame,) = SAVINGS["JSON"](doc)._.srl_frames
    assert (frame.arguments[0].text, frame.heads[0].text) == ("So old cats", "cats")


def test_a_copy_of_a_span_has_its_own_frames_or_says_that_it_is_unlabelled():
    doc = labelled()
    assert facts(doc[:6].as_doc()) == facts(doc)[:1]
    assert facts(doc[9:].as_doc()) == facts(doc)[1:]
    assert doc[:2].as_doc()._.srl_frames == []
    for copy in doc[10:].as_doc(), doc[3:5].as_doc(), SAVINGS["bytes"](doc)[9:].as_doc():
        with pytest.raises(ValueError, match=r"unlabelled.*nlp\(doc\)"):
            copy._.srl_frames  # noqa: B018
    assert [frame.negated for frame in doc[10:]._.srl_frames] == [False]


def test_a_repeated_sentence_is_copied_with_its_frames():
    results = (eating(1, score, ("ARG0", 0, 1)) for score in (0.9949, 0.9951))
    doc = labelled("Goats eat. Goats eat.", (0, 3, next(results)), (3, 6, next(results)))
    assert [span.text for span in doc[3:].as_doc()._.srl_frames[0].arguments] == ["Goats"]


def test_frames_are_parsed_once_for_all_the_spans_of_a_document():
    doc = SAVINGS["bytes"](labelled())
    assert len(doc._.srl_frames) == 2
    with mock.patch("srl_plugins.integrations._spacy_store._unpacked") as parsing:
        assert [len(span._.srl_frames) for span in (doc[:6], doc[6:9], doc[9:])] == [1, 0, 1]
    assert not parsing.called


def test_a_score_adds_only_itself_to_the_vocabulary():
    first, second = (
        set(labelled("Goats eat", (0, 2, eating(1, score, ("ARG0", 0, 1)))).vocab.strings)
        for score in (0.9602, 0.9604)
    )
    assert second - first == {"0.9604", "0.4802"}


def as_stored(frame):
    predicate, roleset, pos, score, arguments, scores, meanings, heads, *rest = (
        getattr(frame, name) for name in frame.__dataclass_fields__ if name != "word"
    )
    spans = [[span.label_, span.text] for span in arguments]
    lists = spans, list(scores), list(meanings), [head.text for head in heads]
    return [predicate.idx, predicate.text, roleset, pos, score, *rest[:7], *lists]


@pytest.mark.parametrize("saving", [None, *(name for name in SAVINGS if name != "joining")])
def test_what_the_first_release_saved_opens_whole(saving):
    """The `DocBin` has a plain document, a merged one, a joined one, and one that failed."""
    files = {
        "docs.spacy": list(DocBin().from_disk(STORED / "docs.spacy").get_docs(Vocab())),
        "doc.bin": [Doc(Vocab()).from_disk(STORED / "doc.bin")],
        "doc.json": [Doc(Vocab()).from_json(json.loads((STORED / "doc.json").read_text()))],
    }
    expected = json.loads((STORED / "frames.json").read_text())
    for name, docs in files.items():
        assert [list(map(as_stored, doc._.srl_frames)) for doc in docs] == expected[name]
        if saving:
            docs[:] = map(SAVINGS[saving], docs)
            assert [list(map(as_stored, doc._.srl_frames)) for doc in docs] == expected[name]
    (error,) = files["docs.spacy"][-1].spans["srl"].attrs["errors"]
    assert (error["start"], error["end"], "1,001 words" in error["error"]) == (0, 1001, True)

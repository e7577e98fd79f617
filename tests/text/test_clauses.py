"""A text without punctuation is cut into clauses."""

import textwrap

import pytest

from srl_plugins.predictors.inputs import InputError, read_input
from srl_plugins.text import Conventions
from tests.text.test_layout import ENGLISH, sentences

CLAUSES = [
    "we drove down to the coast on friday to see my parents",
    "it was raining the whole way",
    "i didn't really want to stop for lunch",
    "my brother said that he would meet us at the station",
    "he never turned up",
    "we waited for about an hour",
]
SPEECH = " ".join(CLAUSES)


def test_most_cuts_fall_between_clauses():
    pieces = sentences(SPEECH)
    assert " ".join(pieces) == SPEECH
    right = sum(any(map(piece.startswith, CLAUSES)) for piece in pieces)
    assert right >= max(3, len(pieces) - 1)


def test_capitals_show_where_to_cut():
    clauses = [clause.capitalize() for clause in CLAUSES]
    assert sentences(" ".join(clauses))[-3:] == clauses[-3:]


@pytest.mark.parametrize("width", [32, 42, 72])
def test_wrapping_does_not_move_the_cuts(width):
    assert sentences(textwrap.fill(SPEECH, width)) == sentences(SPEECH)


@pytest.mark.parametrize("text", [f"{SPEECH} " * 100, "word " * 3000, "yes, no, " * 800])
def test_pieces_are_short_however_long_the_text(text):
    """The model's time grows faster than a sentence's length, so this keeps a text's linear."""
    passages = read_input({"text": text}, ENGLISH, Conventions())
    assert all(not passage.error and 3 <= len(passage.words) <= 50 for passage in passages)
    assert "".join(word for passage in passages for word in passage.words) == "".join(text.split())


def test_a_ruled_line_is_no_speech():
    assert sentences("=" * 80) == ["=" * 80]


def test_a_long_punctuated_sentence_stays_whole():
    text = f"The courier carried {'a crate, ' * 300}and then signed the form."
    assert sentences(text) == [text]


@pytest.mark.parametrize("inputs", [{"sentence": "word " * 1001}, {"tokens": ["word"] * 1001}])
def test_a_given_sentence_is_never_cut(inputs):
    with pytest.raises(InputError, match="1,001 words"):
        read_input(inputs, ENGLISH, Conventions())

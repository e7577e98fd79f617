import copy
import json
import pickle
from dataclasses import asdict, replace

import pytest

from srl_plugins.corpus import read_corpus, write_corpus
from srl_plugins.results import (
    LabelledArgument,
    LabelledFrame,
    LabelledSentence,
    LabelledText,
    tags_and_description,
)


def frame_of(words, index, *spans, **facts):
    arguments = tuple(
        LabelledArgument(role, " ".join(words[start:end]), start, end, 0.9)
        for start, end, role in spans
    )
    tags, description = tags_and_description(words, index, (), arguments)
    return LabelledFrame(words[index], index, 0.9, description, tags, arguments, **facts)


def relative_clause(text="Lea , who left"):
    words = tuple(text.split())
    return LabelledSentence(words, (frame_of(words, 3, (2, 3, "R-ARG0")),))


@pytest.mark.parametrize(
    ("text", "agent"),
    [("Lea , who left", "Lea"), ("I know what fell", "what"), ("sings and who left", "who")],
)
def test_a_relative_pronoun_gives_way_to_its_noun(text, agent):
    (argument,) = relative_clause(text).frames[0].whole_arguments
    assert (argument.role, argument.text) == ("ARG0", agent)


@pytest.mark.parametrize(
    "copied",
    [replace, copy.copy, copy.deepcopy, lambda frame: pickle.loads(pickle.dumps(frame))],
)
def test_a_copy_of_a_frame_keeps_its_sentence(copied):
    frame = copied(relative_clause().frames[0])
    assert [argument.text for argument in frame.whole_arguments] == ["Lea"]
    assert list(asdict(frame))[-1] != "_sentence"


def test_a_frame_without_a_sentence_does_not_guess_at_a_noun():
    frame = frame_of(["Lea", ",", "who", "left"], 3, (2, 3, "R-ARG0"))
    with pytest.raises(AttributeError, match="not in any LabelledSentence"):
        frame.whole_arguments  # noqa: B018


def test_json_reads_back_as_the_same_result():
    sentence = relative_clause()
    for result in (
        sentence,
        LabelledText((replace(sentence, foreign=True),)),
        LabelledText((), "Too long."),
    ):
        assert (
            type(result).from_json(json.loads(json.dumps({"id": 3} | result.to_json()))) == result
        )


def test_a_text_fails_only_if_nothing_of_it_is_labelled():
    good, bad = relative_clause(), LabelledSentence((), (), error="Too long.")
    texts = [(), (good, bad), (bad, bad)]
    assert [LabelledText(sentences).failed for sentences in texts] == [False, False, True]
    assert LabelledText((), "Too long.").failed


def test_a_corpus_sentence_keeps_the_lemma_and_writes_the_roleset(tmp_path):
    words = ("Their", "approval")
    facts = {"roleset": "approve.01", "lemma": "approval", "roleset_score": 0.8}
    sentence = LabelledSentence(words, (frame_of(words, 1, (0, 1, "ARG0"), **facts),)).to_sentence()
    assert {name: getattr(sentence.frames[0], name) for name in facts} == facts
    write_corpus(tmp_path / "out", [sentence], "conll2005")
    assert next(iter(read_corpus(tmp_path / "out"))).frames[0].roleset == "approve.01"


@pytest.mark.parametrize(
    ("of_verb", "of_noun", "expected"),
    [
        ([(3, 4, "ARGM-PRR")], [], "[ARG0: Lea] [V: took] a [ARGM-PRR: walk]"),
        ([], [(1, 2, "AM-LVB")], "[ARG0: Lea] [V: took] a walk"),
        ([(0, 1, "ARG1")], [(1, 2, "ARGM-LVB")], "[ARG1: Lea] [V: took] a walk"),
        ([(2, 4, "ARG1")], [], "Lea [V: took] [ARG1: a walk]"),
    ],
)
def test_only_a_light_verb_gets_the_roles_of_its_noun(of_verb, of_noun, expected):
    words = ("Lea", "took", "a", "walk")
    verb = frame_of(words, 1, *of_verb, pos="verb")
    LabelledSentence(words, (verb, frame_of(words, 3, (0, 1, "ARG0"), *of_noun, pos="noun")))
    merged = verb.with_noun_roles()
    assert merged.description == expected
    assert len(merged.arguments) == expected.count("[") - 1

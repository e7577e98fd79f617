"""Every edit of the output of `allennlp predict` is honoured, or refused with its line."""

import json

import pytest
from allennlp.common.checks import ConfigurationError

from srl_plugins.corpus import read_corpus
from tests.data import spans_of

SALE = "Owls hunt mice. The baker sold warm bread to a sailor."
MENDED = "Owls hunt mice. The baker sold warm\r\n  bread to a sai\xadlor."
SOLD = {"ARG0": "The baker", "ARG1": "warm bread", "ARG2": "to a sailor"}


@pytest.fixture
def edited(srl, tmp_path):
    """The file with some keys of `warm bread` and of its frame changed. None deletes a key."""

    def write(argument=(), frame=(), text=SALE):
        record = srl(text).to_json()
        verb = record["sentences"][1]["verbs"][0]
        for part, changes in ((verb["arguments"][1], dict(argument)), (verb, dict(frame))):
            part |= changes
            for key in [key for key, value in changes.items() if value is None]:
                part.pop(key)
        (tmp_path / "a.json").write_text("\n" + json.dumps(record))
        return tmp_path / "a.json"

    return write


ANNOTATIONS = "--to", "annotations"
TAGS = ["B-ARG0", "I-ARG0", "B-V", "O", "B-ARG1", "B-ARG2", "I-ARG2", "I-ARG2", "O"]
NO_POSITIONS = dict.fromkeys(["start", "end", "char_start", "char_end"])


@pytest.mark.parametrize(
    ("argument", "frame", "text"),
    [
        ({"text": "bread"}, {}, SALE),
        ({"start": 4}, {}, SALE),
        ({"start": 4}, {"tags": None}, SALE),
        ({"char_start": 36}, {}, SALE),
        ({"text": "bread", "start": 4}, {}, SALE),
        ({"text": "bread", "char_start": 36}, {}, SALE),
        ({"text": "bread"} | NO_POSITIONS, {}, SALE),
        ({}, {"tags": TAGS}, SALE),
        ({}, {"tags": TAGS, "arguments": None}, SALE),
        ({"text": "bread"}, {}, MENDED),
        ({"clean_text": "bread"}, {}, MENDED),
        ({"start": 4}, {}, MENDED),
    ],
)
def test_an_edit_of_any_one_key_is_honoured(argument, frame, text, edited, convert):
    _, sentence = convert(edited(argument, frame, text), *ANNOTATIONS)
    assert spans_of(sentence, "sold") == SOLD | {"ARG1": "bread"}


@pytest.mark.parametrize(
    ("argument", "frame", "text", "cause"),
    [
        ({"text": "warm rolls"}, {}, SALE, "'text' of ARG1 'warm rolls' cannot be matched"),
        ({"char_start": 33}, {}, SALE, "'char_start' and 'char_end' .* cannot be matched"),
        ({"char_start": 39}, {}, MENDED, "layout was mended"),
        ({"text": "bread", "end": 4}, {}, SALE, "unclear"),
        ({"text": "bread"}, {"description": None}, SALE, "unclear"),
        ({"text": "bread to"}, {"tags": None}, SALE, "ARG1 and its ARG2 overlap"),
        ({"role": "ARG9"}, {}, SALE, "no role 'ARG9'"),
        ({"role": "ARG5"}, {}, SALE, "sell.01 has no ARG5"),
        ({}, {"roleset": "sell.77"}, SALE, "no roleset 'sell.77'"),
        ({}, {"verb": "bread"}, SALE, "has the 'index' of 'sold'"),
        ({}, {"char_start": 20}, SALE, "offsets of the verb"),
    ],
)
def test_a_bad_edit_names_its_line(argument, frame, text, cause, edited, convert):
    with pytest.raises(ConfigurationError, match=rf"a\.json, line 2: .*{cause}"):
        convert(edited(argument, frame, text))


def test_labels_of_ones_own_need_their_flag(edited, convert):
    path = edited({"role": "WARE"}, {"roleset": "sell.77"})
    (sentence,) = convert(path, "--new-labels", "--edited-only", *ANNOTATIONS)
    assert spans_of(sentence, "sold")["WARE"] == "warm bread"
    assert sentence.frames[0].roleset == "sell.77"


def test_a_key_that_is_worked_out_is_named_and_not_used(edited, convert):
    convert(edited(text=MENDED))
    assert convert.result["unused_edits"] == []
    convert(edited({"head": "warm"}, {"negated": True}))
    assert [note["line"] for note in convert.result["unused_edits"]] == [2, 2]


def test_factual_is_honoured(edited, convert):
    _, sentence = convert(edited(frame={"factual": False}))
    assert sentence.rated and sentence.frames[0].factual_score == 0


def test_an_edited_description_is_not_passed_over_in_silence(edited, caplog):
    path = edited(frame={"description": "The baker [V: sold] warm bread to a sailor ."})
    _, sentence = read_corpus(path)
    assert spans_of(sentence, "sold") == SOLD
    assert "line 2: the 'description' of 'sold' differs" in caplog.text


def test_a_misspelt_role_is_refused_without_frame_files(predictor_of, convert, tmp_path):
    record = predictor_of("span_baseline").predict("Owls hunt mice.")
    record["verbs"][0]["arguments"][0]["role"] = "ARG9"
    (tmp_path / "a.json").write_text(json.dumps(record))
    with pytest.raises(ConfigurationError, match="line 1: There is no role 'ARG9'"):
        convert(tmp_path / "a.json")

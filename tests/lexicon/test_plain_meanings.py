import re
from dataclasses import replace
from importlib.resources import files

import pytest
import spacy

import srl_plugins
from srl_plugins.lexicon.plain_meanings import checksum, plain_meanings, replacements
from srl_plugins.lexicon.rolesets import Role, Roleset

TEXT = "The old king died."
UNFIT = re.compile(
    r"\b(args? ?\d|benefactive|concatenation|predication|cognate|roleset|cf|sterben|kennen"
    r"|bitch and|shit|crap|schmuck|haha)\b|(?-i:\b(EXT|MNR|AMR|THYME|Terminator)\b)",
    re.IGNORECASE,
)


@pytest.fixture(scope="module")
def srl():
    return srl_plugins.load(cuda_device=-1)


@pytest.fixture(scope="module")
def rolesets(srl):
    return [srl.roleset(name) for name in srl.pipeline.glossary.lexicon.names]


def test_results_rows_and_pages_have_the_plain_words(srl):
    result = srl(TEXT)
    assert result.frames[-1].meaning == "die, stop living"
    for shown in (result.to_json(), result.to_rows(), result._repr_html_()):
        assert "die, stop living" in str(shown) and "sterben" not in str(shown)


def test_roles_are_reworded_in_spacy_too():
    nlp = spacy.blank("en")
    nlp.add_pipe("srl", config={"cuda_device": -1})
    [frame] = nlp("Children fear dogs.")._.srl_frames
    assert (frame.meaning, frame.role_meanings[0]) == ("fear, be afraid", "one who is afraid")


def test_the_lexicon_keeps_the_originals(srl):
    srl(TEXT)
    assert srl.roleset("die.01").meaning == "sterben"


def test_other_frame_files_keep_their_words(srl):
    theirs = Roleset("die.01", "perish", (), {"ARG2": Role("fate")})
    assert plain_meanings(theirs) == {None: "perish", "ARG2": "fate"}
    edited = replace(srl.roleset("die.01"), meaning="perish")
    assert plain_meanings(edited) == {
        None: "perish",
        "ARG1": "the deceased",
        "ARG2": "kind of death",
    }
    assert plain_meanings(replace(srl.roleset("die.01"), name="sterben.01"))[None] == "sterben"


def test_every_row_replaces_one_wording_of_the_ready_model(rolesets):
    originals = {(r.name, "meaning", checksum(r.meaning)) for r in rolesets} | {
        (r.name, label, checksum(role.meaning)) for r in rolesets for label, role in r.roles.items()
    }
    assert replacements().keys() - originals == set()
    assert all(plain and checksum(plain) != key[2] for key, plain in replacements().items())
    table = files("srl_plugins.lexicon").joinpath("plain_meanings.tsv").read_text(encoding="utf-8")
    assert sum(not line.startswith("#") for line in table.splitlines()) == len(replacements())


def test_no_jargon_note_or_vulgarity_of_the_known_kinds_is_left(rolesets):
    shown = {wording for roleset in rolesets for wording in plain_meanings(roleset).values()}
    assert [wording for wording in shown if UNFIT.search(wording)] == []

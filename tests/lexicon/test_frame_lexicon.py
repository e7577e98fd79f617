"""Frame files, their examples, and the rolesets that a word can have."""

import shutil

import pytest

from srl_plugins.corpus import CorpusError, Sentence, read_corpus
from srl_plugins.corpus.formats.frame_files import read_frame_files
from srl_plugins.lexicon.corpus_lexicon import RolesetLexicon
from srl_plugins.lexicon.frame_lexicon import FrameLexicon
from srl_plugins.lexicon.roleset_candidates import RolesetCandidates
from srl_plugins.lexicon.rolesets import Role
from srl_plugins.preparation.frames import prepare_frames
from tests.data import FIXTURES, shared

FRAMES = FIXTURES / "frames"


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory):
    path = tmp_path_factory.mktemp("lexicon") / "lexicon.json"
    FrameLexicon.build((roleset for roleset, _ in read_frame_files(FRAMES)), "en").save(path)
    return FrameLexicon.load(path)


def test_a_roleset_survives_storage(lexicon):
    sell = lexicon.get("sell.01")
    assert (sell.meaning, sell.roles["ARG2"]) == ("hand over for money", Role("buyer", "GOL"))
    assert lexicon.get("sell.09") is None


@pytest.mark.parametrize(
    ("text", "position", "expected"),
    [
        ("Sales rose", 0, [("sell.01", "n", ())]),
        ("They fined him", 1, [("fine.01", "v", ())]),
        ("fine", 0, [("fine.01", "nv", ()), ("fine.04", "a", ())]),
        ("She wound it", 1, [("wound.01", "nv", ()), ("wind.01", "v", ())]),
        ("She picked it", 1, [("pick.01", "v", ())]),
        ("Up she picked", 2, [("pick.01", "v", ())]),
        ("She picked it UP", 1, [("pick_up.04", "v", (3,)), ("pick.01", "v", ())]),
        ("two pickups", 1, [("pick_up.04", "n", ())]),
        ("Re-elected", 0, [("reelect.01", "v", ())]),
        ("re - electing", 2, [("reelect.01", "v", (0, 1))]),
        ("huntin'", 0, [("hunt.01", "v", ())]),
        ("made", 0, [("make.LV", "anv", ())]),
        ("gave it", 0, [("give.01", "anv", ())]),
        ("gave it up", 0, [("give_up.07", "anv", (2,))]),
        ("glorped", 0, [("glorped.01", "anv", ())]),
    ],
)
def test_candidates(text, position, expected, lexicon):
    seen = "picked\tpick_up.04", "wound\twound.01", "made\tmake.LV", "gave\tgive_up.07", "a\tb.01"
    found = RolesetCandidates(lexicon, RolesetLexicon(seen, "en"))(text.split(), position)
    initials = ("".join(sorted(name[0] for name in own.classes)) for own in found)
    assert [(own.roleset, next(initials), own.companions) for own in found] == expected


def test_files_of_early_releases_have_no_aliases(tmp_path):
    role = '<roles><role n="0" descr="hôte"/></roles>'
    text = f'<predicate lemma="seat"><roleset id="seat.01">{role}</roleset></predicate>'
    (tmp_path / "SEAT.XML").write_text(f"<frameset>{text}</frameset>", encoding="utf-16")
    ((roleset, _),) = read_frame_files(tmp_path)
    assert (roleset.aliases, roleset.roles) == ((("seat", "v"),), {"ARG0": Role("hôte")})


@pytest.mark.parametrize(("text", "cause"), [("<frameset>", r"a\.xml"), ("<a/>", "no XML frame")])
def test_bad_frame_files_are_named(text, cause, tmp_path):
    (tmp_path / "a.xml").write_text(text)
    with pytest.raises(CorpusError, match=cause):
        list(read_frame_files(tmp_path))


def test_examples(tmp_path):
    rolesets, examples = prepare_frames(tmp_path, [FRAMES])
    assert (rolesets, examples) == (9, list(read_corpus(tmp_path / "examples.jsonl")))
    assert all(s.partial and s.frames[0].is_example for s in read_corpus(tmp_path / "*.jsonl"))
    shown = {
        s.frames[0].roleset: [
            (p.role, " ".join(s.words[p.start : p.end])) for p in s.frames[0].pieces
        ]
        for s in examples
    }
    assert shown["pick.01"] == [("ARG0", "The judges"), ("V", "picked"), ("ARG1", "a winner")]
    assert shown["pick_up.04"][1:] == [("V", "picked"), ("ARG1", 'the " parcel "'), ("C-V", "up")]
    assert shown["wind.01"] == [("ARG0", "Mara"), ("V", "wind"), ("ARG1", "the rope")]


def test_held_out_and_misaligned_examples_are_left_out(tmp_path):
    source = shutil.copytree(FRAMES, tmp_path / "frames")
    text = (source / "wind.xml").read_text()
    (source / "wind.xml").write_text(text.replace('start="5"', 'start="4"'))
    quoting = Sentence(("So", "INES", "sold", "a", "kite", ",", "to", "Tom", "when", "she"))
    _, examples = prepare_frames(tmp_path / "out", [source], [quoting])
    assert [s.frames[0].roleset for s in examples] == ["pick.01", "pick_up.04"]


def test_the_english_release(tmp_path):
    rolesets, examples = prepare_frames(tmp_path, [shared("data/en/frames")])
    assert rolesets == 11_205
    assert len(examples) > 22_500

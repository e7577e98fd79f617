"""Releases 2.1.5 and 3.1 of the frame files, and files that are not sound."""

import pytest

from srl_plugins.corpus import CorpusError, Role, read_frame_files
from srl_plugins.lexicon.frame_lexicon import FrameLexicon
from srl_plugins.preparation.frames import prepare_frames


def write(folder, name, roleset, body="", meaning="", encoding="utf-8"):
    (folder / "frames").mkdir(exist_ok=True)
    text = (
        f'<?xml version="1.0" encoding="{encoding}"?><frameset>'
        f'<predicate lemma="{roleset.split(".")[0]}"><roleset id="{roleset}" name="{meaning}">'
        f"{body}</roleset></predicate></frameset>"
    )
    (folder / "frames" / name).write_text(text, encoding=encoding)


@pytest.mark.parametrize("verb_file", ["offer-v.xml", "offer.xml"])
def test_a_file_name_gives_the_word_class(verb_file, tmp_path):
    role = '<role n="0" descr="giver"><vnrole vncls="13.3" vntheta="Agent"/></role>'
    write(tmp_path, verb_file, "offer.01", f"{role}<example/>", "propose")
    roles = '<role n="0" descr="bidder"/><role n="2" descr="price"/>'
    write(tmp_path, "offer-n.xml", "offer.01", f"{roles}<example/>", "a bid")
    write(tmp_path, "sale-n.xml", "sale.01")
    write(tmp_path, "fond-j.xml", "fond.01")
    found = list(read_frame_files(tmp_path))
    lexicon = FrameLexicon.build((roleset for roleset, _ in found), "en")
    due = {
        "offered": {"verb"},
        "offers": {"verb", "noun"},
        "sales": {"noun"},
        "fond": {"adjective"},
    }
    assert {word: lexicon.entries(word)[0].classes for word in due} == due
    offer, examples = found[0]
    assert (offer.meaning, len(examples)) == ("propose", 2)
    assert offer.roles == {"ARG0": Role("giver", "", "agent"), "ARG2": Role("price")}


@pytest.mark.parametrize(
    ("text", "parts", "expected"),
    [
        (
            "Lea's son didn't pick it, then.",
            "0=Lea's son|m neg=n't|rel=pick|1=it|m tmp=then",
            "[ARG0 Lea 's son] did [ARGM-NEG n't] [V pick] [ARG1 it] , [ARGM-TMP then] .",
        ),
        (
            "She picked\n  the ``box'' up for Tom .",
            "0=She|rel=[picked] [up]|1=the ``box''|2 for=for Tom",
            '[ARG0 She] [V picked] [ARG1 the " box "] [C-V up] [ARG2 for Tom] .',
        ),
        (
            "[The box]-1 , Tom said 0 she picked [*T*-1] .",
            "0=she|rel=picked|1=The box",
            "[ARG1 The box] , Tom said [ARG0 she] [V picked] .",
        ),
        ("you pick you", "0=you|rel=pick|1=you", "[ARG0 you] [V pick] [ARG1 you]"),
        ("we said we pick", "0=we|rel=pick", None),
        ("It was picked *trace*", "rel=picked|1=*trace*", None),
        ("We picked items", "rel=picked|1=it", None),
    ],
)
def test_examples_without_offsets(text, parts, expected, tmp_path):
    body = ""
    for label, words in (part.split("=") for part in parts.split("|")):
        number, _, function = label.partition(" ")
        tag = "rel" if label == "rel" else "arg"
        body += f'<{tag} n="{number}" f="{function}">{words}</{tag}>'
    roleset = "pick_up.04" if "[up]" in parts else "pick.01"
    write(tmp_path, "pick.xml", roleset, f"<example><text>{text}</text>{body}</example>")
    shown = []
    for sentence in prepare_frames(tmp_path / "out", [tmp_path / "frames"])[1]:
        words = list(sentence.words)
        for piece in sentence.frames[0].pieces:
            words[piece.start] = f"[{piece.role} {words[piece.start]}"
            words[piece.end - 1] += "]"
        shown.append(" ".join(words))
    assert shown == ([expected] if expected else [])


def test_a_malformed_file_is_named_and_costs_no_other(tmp_path, caplog):
    write(tmp_path, "darn.xml", "darn.01", "<arg></rel>")
    with pytest.raises(CorpusError, match="no readable"):
        prepare_frames(tmp_path / "out", [tmp_path / "frames"])
    write(tmp_path, "saute.xml", "saute.01", meaning="sauté", encoding="iso-8859-1")
    assert prepare_frames(tmp_path / "out", [tmp_path / "frames"])[0] == 1
    assert f"{tmp_path / 'frames/darn.xml'}: cannot be read" in caplog.text
    assert [roleset.meaning for roleset, _ in read_frame_files(tmp_path / "out")] == ["sauté"]

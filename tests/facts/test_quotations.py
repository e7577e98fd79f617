import pytest

from srl_plugins.facts.conversation import attributed_parts
from srl_plugins.facts.long_quotations import Quoted, SpeakerClues
from srl_plugins.facts.quotations import find_quotations


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ('" We won , " she said , " at last . "', ["We won ,", "at last ."]),
        ("“ He said ‘ no ’ twice , ” she said", ["He said ‘ no ’ twice ,", "no"]),
        ('It was hard , " she said', ["It was hard ,"]),
        ('She said : " It was hard .', ["It was hard ."]),
        ("‘ We won , ’ she said", ["We won ,"]),
        ("The boys ’ room is the girls ' room", []),
    ],
)
def test_quotations(text, quoted):
    words = text.split()
    assert [" ".join(words[q.start : q.end]) for q in find_quotations(words)] == quoted


def test_spaces_tell_the_side_of_a_straight_mark():
    words = ["We", "won", '"', "Ann", "said"]
    (closed,) = find_quotations(words, [False, True, False, True, True])
    (opened,) = find_quotations(words, [False, True, True, False, True])
    assert (closed[:2], opened[:2]) == ((0, 2), (3, 5))


def attributed(*lines):
    """The speaker that each sentence gets from another. Its words name its speaker and subject."""
    speeches = []
    for words in map(str.split, lines):
        speaker = words[words.index("said") - 1] if "said" in words else None
        subject = words[0] if words[0] in ("Ann", "Bo", "Peru", "She") else None
        quotations = [Quoted(quotation, speaker) for quotation in find_quotations(words)]
        speeches.append(SpeakerClues(quotations, speaker, subject, subject == "She"))
    parts = attributed_parts(speeches, [line.count("\n") for line in lines])
    return {part.sentence: part.speaker for part in parts}


@pytest.mark.parametrize(
    ("lines", "places"),
    [
        (["“ We won .", "It was hard .", "We rest , ” Ann said ."], [0, 1]),
        (['Ann said : " We won .', "\nIt was hard .", 'We rest . "', "It rained ."], [1, 2]),
        (["“ We won , ” Ann said .", "“ It was hard .", "We rest . ”"], [1, 2]),
        (["Ann said : “ We won .", "\n\n“ We rest . ”"], [1]),
        (["Ann said : “ We won .", "I say ‘ no .", "It is late . ’", "We rest . ”"], [1, 2, 3]),
        (["“ We won , ” Ann said .", "We rest . ”"], [1]),
        (["Ann said :", "\n\n“ We rest . ”"], [1]),
        (["“ We won , ” Ann said .", "\n“ We rest . ”"], [1]),
        (["“ We won , ” Ann said .", "“ We rest .", "\n\nIt rained ."], [1]),
        (["“ We won , ” Ann said .", "“ It was hard .", "“ We rest . ”"], [1, 2]),
        (["Ann said : “ We won .", "It was hard .", "\n“ We rest .", "It rained ."], [1, 2]),
        (["Ann said : “ We won .", "\nIt rained .", "\n“ We rest ."], []),
        (["“ We won , ” Ann said .", "“ Lost Days ” is a film ."], []),
        (["Ann said : “ We won .", "It rained .", "It snowed ."], []),
        (["Ann said : “ We won .", "\n\nIt rained . ”"], []),
    ],
)
def test_a_speaker_reaches_the_rest_of_the_quotation_and_no_further(lines, places):
    assert attributed(*lines) == dict.fromkeys(places, "Ann")


@pytest.mark.parametrize(
    ("between", "speaker"),
    [
        ("Bo smiled .", "Bo"),
        ("She smiled .", "She"),
        ("Peru is far .", "Ann"),
        ("It rained .", "Ann"),
    ],
)
def test_a_quotation_is_by_the_nearest_person_in_its_paragraph(between, speaker):
    lines = ["Bo said so .", "\nAnn said no .", between, "“ We rest . ”"]
    assert attributed(*lines) == {3: speaker}


def test_turns_alternate_in_a_dialogue():
    lines = ["“ Why ? ” Ann said .", "\n“ Rain , ” Bo said .", *["\n“ So ? ”"] * 3]
    assert attributed(*lines) == {2: "Ann", 3: "Bo", 4: "Ann"}
    assert attributed(lines[0], *lines[2:]) == {2: "Ann"}


def test_an_inner_quotation_has_its_own_speaker():
    lines = ["“ ‘ Go , ’ Bo said .", "‘ Run . ’", "I ran . ”"]
    speeches = [SpeakerClues([Quoted(q) for q in find_quotations(line.split())]) for line in lines]
    outer, inner = (quoted.quotation for quoted in speeches[0].quotations)
    speeches[0] = SpeakerClues([Quoted(outer, "Ann"), Quoted(inner, "Bo")])
    parts = attributed_parts(speeches, [0, 0, 0])
    assert [(part.sentence, part.speaker) for part in parts] == [(1, "Bo"), (1, "Ann"), (2, "Ann")]

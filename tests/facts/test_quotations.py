import pytest

from srl_plugins.facts.long_quotations import Speech, attributed_parts
from srl_plugins.facts.quotations import find_quotations


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ('" We won , " she said , " at last . "', ["We won ,", "at last ."]),
        ("“ He said ‘ no ’ twice , ” she said", ["He said ‘ no ’ twice ,"]),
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
    """The speaker that each sentence gets from another. `Ann` speaks where she is named."""
    speeches = []
    for line in lines:
        speaker = "Ann" if "Ann" in line else None
        quotations = [(quotation, speaker) for quotation in find_quotations(line.split())]
        speeches.append(Speech(quotations, speaker, line.endswith(":")))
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
        (["“ We won , ” Ann said .", "\n“ You lost . ”"], []),
        (["“ We won , ” Ann said .", "“ Lost Days ” is a film ."], []),
        (["Ann said : “ We won .", "It rained .", "It snowed ."], []),
        (["Ann said : “ We won .", "\n\nIt rained . ”"], []),
    ],
)
def test_a_speaker_reaches_the_rest_of_the_quotation_and_no_further(lines, places):
    assert attributed(*lines) == dict.fromkeys(places, "Ann")

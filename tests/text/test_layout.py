"""Layout changes neither a text's sentences nor its words, and so not its frames."""

import textwrap
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings, strategies

import srl_plugins
from benchmarks import typesetting
from benchmarks.layout import model_words, sample_paragraphs
from srl_plugins.predictors.inputs import read_input
from srl_plugins.text import Conventions, Segmenter
from tests.data import shared

ENGLISH = Segmenter("en")
PARAGRAPHS = Path(__file__).with_name("paragraphs.txt").read_text("utf-8").splitlines()


def sentences(text, segmenter=ENGLISH):
    clean, found = segmenter.split(text)
    return [clean.text[spans[0][0] : spans[-1][1]] for spans in found]


@pytest.fixture(scope="module")
def srl():
    return srl_plugins.load("srl://en", precision="float32")


@pytest.mark.parametrize("layout", typesetting.LAYOUTS)
def test_a_layout_gives_the_clean_sentences(layout):
    random = Random(0)
    for paragraph in PARAGRAPHS:
        assert sentences(typesetting.LAYOUTS[layout](paragraph, random)) == sentences(paragraph)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    chosen=strategies.lists(strategies.sampled_from(PARAGRAPHS), min_size=1, max_size=3),
    width=strategies.integers(20, 120),
    cuts=strategies.sampled_from([None, typesetting.syllable_ends]),
    newline=strategies.sampled_from(["\n", "\r\n", "\r", " \n", "\n    "]),
)
def test_layouts_combine(chosen, width, cuts, newline):
    wrapped = (newline.join(typesetting.wrap(paragraph, width, cuts)) for paragraph in chosen)
    text = typesetting.with_entities(typesetting.with_ligatures((2 * newline).join(wrapped)))
    assert model_words(text) == model_words("\n\n".join(chosen))


@pytest.mark.parametrize(
    "layout", ["wrapped at 40", "wrapped at 72", "ligatures", "hyphenated at 60"]
)
def test_real_paragraphs_keep_their_words(layout):
    paragraphs, random = sample_paragraphs(shared("data"), "test", per_genre=40), Random(0)
    kept = [
        model_words(typesetting.LAYOUTS[layout](p, random)) == model_words(p) for p in paragraphs
    ]
    assert len(kept) > 100 and sum(kept) >= 0.98 * len(kept)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They ap-\nproved the well-\nknown plan.", "They approved the well-known plan."),
        ("They ap\xad\nproved it and ap- proved more.", "They approved it and approved more."),
        ("We offer two-\nor three-year loans.", "We offer two- or three-year loans."),
        (
            "The anti-\nAmerican mood of 1990-\n91 faded.",
            "The anti-American mood of 1990-91 faded.",
        ),
        ("Zorblatt met Zorb-\nlatt.", "Zorblatt met Zorblatt."),
        (
            "She left—\nor fled—and he and/\nor I stayed.",
            "She left—or fled—and he and/or I stayed.",
        ),
        ("He didn&amp;#39;t&nbsp;call AT&T; &c; did.", "He didn't call AT&T; &c; did."),
        ("\ufeffThe o\ufb03ce\u2009re\u200bopened\tat\xa0 nine.", "The office reopened at nine."),
        ("> The board never\n> approved it.", "The board never approved it."),
        ("> The board never\napproved it.", "The board never approved it."),
        ("It is true for all ages\n> 50 years.", "It is true for all ages > 50 years."),
        ("The board never<br />approved it.<br><br>", "The board never approved it."),
        ("<p>Use a <br> tag.</p>", "Use a <br> tag."),
        ("They didn\x92t go.", "They didn’t go."),
        ("0:00\nThe board never\n0:02\napproved\n[0:05] it.", "The board never approved it."),
        (
            "The members of the board never\n\n- 12 -\n\napproved it.",
            "The members of the board never approved it.",
        ),
        (
            "The members of the board never\n\fapproved it.",
            "The members of the board never approved it.",
        ),
    ],
)
def test_mending(text, expected):
    assert sentences(text) == [expected]


def test_each_speakers_line_is_a_sentence():
    lines = ["Ann: We left early", "Bo Ray: I stayed"]
    assert sentences("\n".join(lines)) == lines


def test_line_numbers_are_no_part_of_a_sentence():
    lines = textwrap.wrap(PARAGRAPHS[0], 28)
    numbered = "\n".join(f"{number:2}  {line}" for number, line in enumerate(lines, start=1))
    assert sentences(numbered) == sentences(PARAGRAPHS[0])


def test_headings_and_items_stay_apart_from_wrapped_prose():
    units = ["Harbour Board Minutes", PARAGRAPHS[0], "Next steps", "- Value the building"]
    units += ["- Write to the buyer and explain why the board has refused the offer", PARAGRAPHS[5]]
    text = "\n".join(textwrap.fill(unit, 50) for unit in units)
    assert sentences(text) == [sentence for unit in units for sentence in sentences(unit)]


def test_a_headline_as_wide_as_its_story_stays_apart():
    headline, story = "HARBOUR BOARD REFUSES TO SELL LIFEBOAT STATION", PARAGRAPHS[0]
    # Its first line is short, as it is where a dateline was cut off.
    lines = [headline, story[:21], *textwrap.wrap(story[21:], 46)]
    assert sentences("\n".join(lines)) == [headline, *sentences(story)]


def test_wrapped_chinese_gains_no_spaces():
    assert sentences("工人昨天修好了学校里\n的水管。", Segmenter("zh")) == [
        "工人昨天修好了学校里的水管。"
    ]


@pytest.mark.parametrize("key", ["text", "sentence"])
def test_offsets_slice_the_original_and_words_are_clean(key):
    text = "Tom &amp; I\r\n didn&#39;t ap-\r\nprove the \ufb01ne."
    (passage,) = read_input({key: text}, ENGLISH, Conventions())
    written = ["Tom", "&amp;", "I", "did", "n&#39;t", "ap-\r\nprove", "the", "\ufb01ne", "."]
    assert [text[start:end] for start, end in passage.spans] == written
    assert passage.words == ["Tom", "&", "I", "did", "n't", "approve", "the", "fine", "."]
    assert passage.text_between(0, 9) == "Tom & I didn't approve the fine."


@pytest.mark.parametrize(
    ("name", "clean", "rolesets", "role"),
    [
        ("wrap_never.txt", None, ["approve.01"], ("ARGM-NEG", "never")),
        ("wrap.txt", None, ["sell.01"], ("ARG0", "the owner of the village shop")),
        (
            "pdf_web.txt",
            "The company fired the driver. The minister approved the offer. "
            "The minister didn't approve the offer.",
            ["fire.02", "approve.01", "approve.01"],
            ("ARGM-NEG", "n't"),
        ),
    ],
)
def test_saved_texts_give_the_clean_texts_rows(name, clean, rolesets, role, srl):
    text = shared(f"cases/documents/{name}").read_text("utf-8")
    rows, expected = (srl.to_frame([given]) for given in (text, clean or " ".join(text.split())))
    columns = ["sentence", "predicate", "roleset", "role", "text"]
    assert rows[columns].equals(expected[columns])
    frames = [frame for sentence in srl(text).sentences for frame in sentence.frames]
    frames = [frame for frame in frames if frame.roleset in rolesets]
    assert [frame.roleset for frame in frames] == rolesets
    assert role in [(argument.role, argument.clean_text) for argument in frames[-1].arguments]


def test_a_terminals_colour_codes_are_no_words():
    text = "\x1b[1;31mOwls\x1b[0m hunt \x1b[32mgrey\x1b[0m mice.\x1b[K"
    (spans,) = Segmenter("en").sentences(text)
    assert [text[start:end] for start, end in spans] == ["Owls", "hunt", "grey", "mice", "."]

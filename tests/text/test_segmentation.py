import pytest
from hypothesis import given, strategies

from srl_plugins.text.conventions import Conventions
from srl_plugins.text.segmentation import Segmenter

ENGLISH = Segmenter("en")


def words(text, language="en", **options):
    return [text[start:end] for start, end in Segmenter(language, **options).words(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Noor can’t go!!", "Noor ca n’t go !!"),
        (">> Call 555-0100 by 2031-04-09, 9-5", ">> Call 555-0100 by 2031-04-09 , 9 - 5"),
        ("a well-known e-mail (Tom's)", "a well - known e-mail ( Tom 's )"),
    ],
)
def test_english_words(text, expected):
    assert words(text) == expected.split()


def test_hyphens_stay_if_the_corpus_keeps_them():
    assert words("well-known - or not", split_hyphens=False) == ["well-known", "-", "or", "not"]


def test_chinese_words():
    assert words("工人昨天修好了水管。", "zh") == ["工人", "昨天", "修好", "了", "水管", "。"]


def test_sentences():
    text = 'Dr. Ito left. "Why?" she asked.\r\n\r\nA title\n\nThe end'
    found = [text[spans[0][0] : spans[-1][1]] for spans in Segmenter("en").sentences(text)]
    assert found == ["Dr. Ito left.", '"Why?" she asked.', "A title", "The end"]


def test_raw_text_is_spelt_as_in_a_penn_corpus():
    penn = Conventions.from_votes(["quotes=penn", "brackets=penn", "quotes=literal"])
    text = '"Go" (now)'
    spelt = [penn.spell(text, *span) for span in Segmenter("en").words(text)]
    assert spelt == ["``", "Go", "''", "-LRB-", "now", "-RRB-"]


@given(strategies.text(" \t\r\n\xa0\u2029ab.'-"))
def test_words_hold_all_of_the_text_but_its_spaces(raw):
    assert "".join(raw[start:end] for start, end in ENGLISH.words(raw)) == "".join(raw.split())

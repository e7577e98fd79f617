import pytest
from hypothesis import given, strategies

from srl_plugins.text.conventions import Conventions
from srl_plugins.text.languages import is_foreign
from srl_plugins.text.segmentation import Segmenter

ENGLISH = Segmenter("en")
AWKWARD = " \n.?#[1`'´AN\u0301\ufe0f\u200d\u20e3❤🎉"
INVISIBLE = dict.fromkeys(
    [0xAD, *range(0x200B, 0x2010), *range(0x202A, 0x202F), *range(0x2060, 0x206A), 0xFEFF]
)


def words(text, language="en", **options):
    return [text[start:end] for start, end in Segmenter(language, **options).words(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Noor can’t go!!", "Noor ca n’t go !!"),
        (">> Call 555-0100 by 2031-04-09, 9-5", ">> Call 555-0100 by 2031-04-09 , 9 - 5"),
        ("cheap- but good", "cheap - but good"),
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


@given(strategies.text(" \t\r\n\xa0\u2029ab.'"))
def test_words_hold_all_of_the_text_but_its_spaces(raw):
    assert "".join(raw[start:end] for start, end in ENGLISH.words(raw)) == "".join(raw.split())


@pytest.mark.parametrize(
    "marked",
    [
        "Lt. Okoro and Sgt. Vance left. | MRS. ADLER STAYED.",
        "See Fig. 3 and Art. 12, No. 4. | It is art. | No. | Nobody came.",
        "Ruiz et al. (2019) agree with Berg et al. | They found approx. 40 cases.",
        "1. Wash the rice. | 2. Boil it.",
        "Do this: 1. Wash the rice. | 2. Boil it.",
        "“Who rang?” Ines asked. | “Stop!” | He said nothing.",
        "We need a plan B. | Oranges hold vitamin C. | Ask J. Smith about E. coli.",
        "Prices rose.[1] | Wages fell. [2][3] | Rents held.² | So it goes.",
        "we left early. | nobody noticed! | dr. lee did, etc. but who cares? | not me",
        "She joined the U.S. Army in Jan. 2020. | He left the U.S. | The rest stayed.",
        "Roe v. Wade was cited (see p. 4. Also p. 9) twice. | Acme Inc. Chairman Li spoke.",
        "Great show! 🎉 | See you soon... | Bye. :) | Or not",
        "Quarterly results |\nSales rose.",
        "# Results |\nsales rose",
        "We bought: |\n- milk |\n- some eggs |\n• Bread",
        "just landed in oslo |\nso tired |\ncant wait #travel |\nGoing out now",
        "The baker sold warm bread\nto a sailor who came from\nOslo. |\nHe ate it.",
        "Late last night the directors of the old railway company appointed\nMaria Lopez as chair.",
        "the council met on monday to discuss the plan for the\nnew bridge and voted for it",
        "The council on Monday quietly sold\nHarbour House to the firm that bought\nGreen Park.",
        "The firm said that it had now hired\nJo Li to lead the mills and docks that it owns.",
        "Under Art. V it pays. | See Fig. A for Case No. CV-123. | No. | I left.",
        "P.S. It is worth a visit. | www.example.org has a map.",
        "1. Book the hall for the party |\n2. Send the cards to the guests |\n"
        "3. Order the cake from the shop |\n4. Ask the band to come at nine",
        "Final score: 3. | The fans went home.",
        "工人修好了水管。|老师来了！",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_breaks(marked, newline):
    marked = marked.replace("\n", newline)
    text = marked.replace(" |", "").replace("|", "")
    segmenter = ENGLISH if "水" not in text else Segmenter("zh")
    found = [text[spans[0][0] : spans[-1][1]] for spans in segmenter.sentences(text)]
    assert found == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I DIDN'T, WE CAN’T", "I DID N'T , WE CA N'T"),
        ("I don´t, she`s", "I do n't , she 's"),
        ("``Go,'' he said", '" Go , " he said'),
        ("#tired at #4", "#tired at # 4"),
        ("I❤️loved👩🏽‍🚀it🇳🇴", "I ❤️ loved 👩🏽‍🚀 it 🇳🇴"),
        ("Rene\u0301's cafe\u0301.", "René 's café ."),
        ("Lt. Li rose.[1]", "Lt. Li rose . [ 1 ]"),
        ("a plan B.", "a plan B ."),
    ],
)
def test_words_as_the_model_gets_them(text, expected):
    assert [Conventions().spell(text, *span) for span in ENGLISH.words(text)] == expected.split()


@given(
    strategies.text(
        strategies.characters(exclude_categories=["Cs"]) | strategies.sampled_from(AWKWARD)
    )
)
def test_offsets_cover_any_text_once_and_in_order(raw):
    spans = [span for sentence in ENGLISH.sentences(raw) for span in sentence]
    covered = "".join(raw[start:end] for start, end in spans)
    assert covered.translate(INVISIBLE) == "".join(raw.split()).translate(INVISIBLE)
    assert all(start < end for start, end in spans)


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("Der Bäcker hat dem Matrosen das Brot verkauft.", True),
        ("工人昨天修好了水管。", True),
        ("Le boulanger a vendu du pain et des gâteaux.", True),
        ("The film Die Hard is not about El Niño de la Plata.", False),
        ("Owls hunt mice.", False),
        ("Li wrote 水 on it.", False),
    ],
)
def test_another_language(text, foreign):
    assert is_foreign(text, "en") == foreign


@pytest.mark.parametrize("start", ["http://", "https://www.", "www."])
def test_a_web_address_is_in_no_language(start):
    assert not is_foreign(f"{start}example.org/search?hl=en&rlz=de&biw=la&bih=el", "en")

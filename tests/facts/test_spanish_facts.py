"""The rules, on analyses in AnCora's terms that were written for these tests."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl_plugins.corpus import Argument, Frame
from srl_plugins.corpus.sentence import Syntax
from srl_plugins.facts.sentence_facts import SentenceFacts
from srl_plugins.predictors.result_builder import Glossary

SAYING = Glossary(None, "es").saying


def analysed(parse, *frames):
    """A word is `form/tag/head/relation`, and a frame `place roleset role:start:end:head ...`."""
    words, tags, heads, relations = zip(*(cell.split("/") for cell in parse.split()), strict=True)
    read = []
    for place, roleset, *cells in map(str.split, frames):
        parts = ((role, *map(int, rest)) for role, *rest in (cell.split(":") for cell in cells))
        arguments = tuple(Argument(start, end, role, head=head) for role, start, end, head in parts)
        read.append(Frame(int(place), arguments, roleset, pos="verb"))
    syntax = Syntax(tags, list(map(int, heads)), relations)
    return words, SentenceFacts(words, read, syntax, "es", SAYING)


@pytest.mark.parametrize(
    ("denied", "analysis"),
    [
        ("vino", ["Nadie/PRON/1/suj vino/VERB/1/sentence", "1 venir.b1 ARG1:0:1:0"]),
        ("vino", ["Tampoco/ADV/1/mod vino/VERB/1/sentence", "1 venir.b1"]),
        ("paga", ["Nunca/ADV/2/cc lo/PRON/2/cd paga/VERB/2/sentence", "2 pagar.a3 ARG1:1:2:1"]),
        (
            "quejó",
            [
                "En/ADP/2/prep ningún/DET/2/spec caso/NOUN/4/cc se/PRON/4/pass "
                "quejó/VERB/4/sentence",
                "4 quejar.a2 ARGM-ADV:0:3:2",
            ],
        ),
        (
            "quiere",
            [
                "No/ADV/1/mod quiere/VERB/1/sentence comprar/VERB/1/cd nada/PRON/2/cd",
                "1 querer.a2 ARGM-NEG:0:1:0 ARG1:2:4:2",
                "2 comprar.a3 ARG1:3:4:3",
            ],
        ),
        (
            "vieran",
            [
                "Salió/VERB/0/sentence sin/CONJ/4/conj que/CONJ/1/mwe la/PRON/4/cd "
                "vieran/VERB/0/cc",
                "0 salir.b1 ARGM-ADV:1:5:4",
                "4 ver.a2 ARG1:3:4:3",
            ],
        ),
        (
            "come bebe",
            [
                "No/ADV/1/mod come/VERB/1/sentence ni/CONJ/1/conj lo/PRON/4/cd bebe/VERB/1/S",
                "1 comer.a2 ARGM-NEG:0:1:0",
                "4 beber.a2 ARG1:3:4:3",
            ],
        ),
        ("", ["No/ADV/2/mod ,/PUNCT/2/f vino/VERB/2/sentence", "2 venir.b1"]),
        ("", ["Sin/CONJ/2/et embargo/CONJ/0/mwe vino/VERB/2/sentence", "2 venir.b1"]),
        (
            "",
            ["No/ADV/2/mod sólo/ADV/2/mod cantó/VERB/2/sentence", "2 cantar.a2 ARGM-NEG:0:1:0"],
        ),
    ],
)
def test_negated(denied, analysis):
    words, facts = analysed(*analysis)
    assert [words[word] for word in sorted(facts.negated)] == denied.split()


@pytest.mark.parametrize(
    ("parse", "modal"),
    [
        ("Ha/VERB/2/v podido/VERB/2/v pagar/VERB/2/sentence", "poder"),
        ("Ana/PROPN/2/suj debería/VERB/2/v pagar/VERB/2/sentence", "deber"),
        ("Tuvo/VERB/2/v que/CONJ/2/c pagar/VERB/2/sentence", "tener que"),
        ("Ana/PROPN/2/suj ha/VERB/2/v pagado/VERB/2/sentence", None),
    ],
)
def test_modal(parse, modal):
    assert analysed(parse, "2 pagar.a3")[1].modals.get(2) == modal


@pytest.mark.parametrize(
    ("speaker", "analysis"),
    [
        (
            "Ana",
            [
                "Ana/PROPN/1/suj dijo/VERB/1/sentence que/CONJ/3/conj llovió/VERB/1/cd",
                "1 decir.a3 ARG0:0:1:0 ARG1:2:4:3",
                "3 llover.d1",
            ],
        ),
        (
            None,
            [
                "Ana/PROPN/1/suj soñó/VERB/1/sentence que/CONJ/3/conj llovió/VERB/1/cd",
                "1 soñar.a2 ARG0:0:1:0 ARG1:2:4:3",
                "3 llover.d1",
            ],
        ),
        (
            "Ana",
            [
                "Ana/PROPN/0/sentence que/PRON/2/suj dijo/VERB/0/S que/CONJ/4/conj "
                "llovió/VERB/2/cd",
                "2 decir.a3 ARG0:1:2:1 ARG1:3:5:4",
                "4 llover.d1",
            ],
        ),
        (
            "Ana",
            [
                "Según/ADP/1/prep Ana/PROPN/3/cc ,/PUNCT/1/f llovió/VERB/3/sentence",
                "3 llover.d1 ARGM-ADV:0:3:1",
            ],
        ),
        (
            "Ana",
            [
                "Según/CONJ/1/conj contó/VERB/4/cc Ana/PROPN/1/suj ,/PUNCT/1/f "
                "llovió/VERB/4/sentence",
                "1 contar.a3 ARG0:2:3:2",
                "4 llover.d1 ARGM-ADV:0:4:1",
            ],
        ),
    ],
)
def test_who_said_that_it_rained(speaker, analysis):
    words, facts = analysed(*analysis)
    run = facts.speakers.get(words.index("llovió"))
    assert (run and " ".join(words[slice(*run)])) == speaker


@pytest.mark.parametrize(
    ("parse", "short"),
    [
        (
            "el/DET/2/spec viejo/ADJ/2/s.a Banco/PROPN/2/suj de/PROPN/2/mwe Vigo/PROPN/2/mwe",
            "Banco de Vigo",
        ),
        (
            "los/DET/2/spec dos/DET/0/d gatos/NOUN/2/suj ,/PUNCT/2/f perros/NOUN/2/grup.nom "
            "y/CONJ/2/conj loros/NOUN/2/grup.nom verdes/ADJ/6/s.a",
            "gatos , perros y loros",
        ),
        ("los/DET/2/spec -/PUNCT/2/f jefes/NOUN/2/suj -/PUNCT/2/f", "jefes"),
        ("a/ADP/2/prep la/DET/2/spec tía/NOUN/2/suj de/ADP/4/prep Ana/PROPN/2/cn", "tía"),
    ],
)
def test_short_names(parse, short):
    words, facts = analysed(parse)
    runs = facts.short_name(Argument(0, len(words), "ARG0", head=2))
    assert " ".join(word for run in runs for word in words[slice(*run)]) == short


@given(st.data())
def test_any_parse_gives_sound_facts(data):
    def each(choices):
        return data.draw(st.lists(st.sampled_from(choices), min_size=6, max_size=6))

    words = each(["y", "ni", ",", "-", "que", "según", "nadie"])
    relations = [*each(["conj", "cc", "mwe", "cd", "sn", "v"])[1:], "sentence"]
    syntax = Syntax(each(["VERB", "PRON", "PROPN"]), each(range(6)), relations)
    arguments = Argument(0, 2, "ARG0", head=1), Argument(3, 6, "ARGM-ADV", head=3)
    facts = SentenceFacts(words, [Frame(2, arguments, "decir.a3")], syntax, "es", SAYING)
    assert all(0 <= start < end <= 6 for start, end in facts.speakers.values())
    assert all(3 <= start < end <= 6 for start, end in facts.short_name(arguments[1]))


@pytest.mark.parametrize(
    ("speaker", "analysis"),
    [
        (
            "Usted",
            [
                "Usted/PRON/1/suj dijo/VERB/1/sentence que/CONJ/3/conj llovió/VERB/1/cd",
                "1 decir.a2 ARG0:0:1:0 ARG1:2:4:3",
                "3 llover.d1",
            ],
        ),
        (
            None,
            [
                "Ana/PROPN/1/suj quiere/VERB/1/sentence anunciar/VERB/1/cd que/CONJ/4/conj "
                "dimite/VERB/2/cd",
                "1 querer.a2 ARG0:0:1:0 ARG1:2:5:2",
                "2 anunciar.a2 ARG0:0:1:0 ARG1:3:5:4",
                "4 dimitir.a2",
            ],
        ),
        (
            "Ana",
            [
                "Ana/PROPN/5/suj ,/PUNCT/3/f que/PRON/3/suj llegó/VERB/0/S ,/PUNCT/3/f "
                "dijo/VERB/5/sentence que/CONJ/7/conj llovió/VERB/5/cd",
                "5 decir.a2 ARG0:0:5:0 ARG1:6:8:7",
                "7 llover.d1",
            ],
        ),
        (
            "Ana",
            [
                "Llueve/VERB/2/cd ―/PUNCT/2/f dijo/VERB/2/sentence Ana/PROPN/2/suj",
                "2 decir.a2 ARG0:3:4:3",
                "0 llover.d1",
            ],
        ),
        (
            None,
            [
                "Varía/VERB/0/sentence según/ADP/2/prep edad/NOUN/0/cc",
                "0 variar.b1 ARGM-ADV:1:3:2",
            ],
        ),
        (
            None,
            [
                "Pagan/VERB/0/sentence ,/PUNCT/0/f según/ADP/3/prep edad/NOUN/0/cc",
                "0 pagar.a3 ARGM-MNR:2:4:3",
            ],
        ),
    ],
)
def test_the_speaker_of_the_last_listed_frame(speaker, analysis):
    words, facts = analysed(*analysis)
    run = facts.speakers.get(int(analysis[-1].split()[0]))
    assert (run and " ".join(words[slice(*run)])) == speaker

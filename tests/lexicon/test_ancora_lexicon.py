"""Spanish lemmas, and the rolesets that a verb can have."""

import pytest

from srl_plugins.lexicon.ancora_lexicon import AncoraLexicon
from srl_plugins.lexicon.frame_lexicon import Candidate
from srl_plugins.lexicon.spanish_verbs import infinitive
from srl_plugins.predictors.result_builder import Glossary

ENTRIES = [
    "llevó\tllevar_a_cabo.a2",
    "lleva\tllevar.a2",
    "fue\tser.c2",
    "fue\tir.b1",
    "es\tser.c2",
    "contó\tcontar.a3",
    "atreve\tatreverse.a2",
    "vale\tvaler_la_pena.c4",
    "tuvo_lugar\ttener_lugar.c1",
]
LEXICON = AncoraLexicon(ENTRIES)


@pytest.mark.parametrize(
    ("forms", "lemma"),
    [
        ("compra Compró cómpralo comprárselas comprándote", "comprar"),
        ("cuenta cuéntame", "contar"),
        ("dándoselo", "dar"),
        ("oírlo oídas", "oír"),
        ("deshecho deshazlo", "deshacer"),
        ("dicho dímelo", "decir"),
        ("debate", "debatir"),
        ("suelta", "soltar"),
        ("fecha", "fechar"),
        ("resuelto", "resolver"),
        ("zorbuló zorbulan zorbule zorbularlo zorbulándose zorbulará zorbuladas", "zorbular"),
        ("🎉", "🎉"),
    ],
)
def test_infinitives(forms, lemma):
    assert {form: infinitive(form) for form in forms.split()} == dict.fromkeys(forms.split(), lemma)


@pytest.mark.parametrize(
    ("text", "rolesets"),
    [
        ("Llevó pan", "llevar.a2"),
        ("llevó a", "llevar.a2"),
        ("llevarán a cabo", "llevar_a_cabo.a2 llevar.a2"),
        ("fue", "ser.c2 ir.b1"),
        ("es", "ser.c2"),
        ("cuéntaselo", "contar.a3"),
        ("atrevieron", "atreverse.a2"),
        ("vale poco", "valer.a2"),
        ("tuvo_lugar", "tener_lugar.c1"),
        ("zorbularon", "zorbular.a2"),
    ],
)
def test_the_rolesets_of_the_first_word(text, rolesets):
    assert [own.roleset for own in LEXICON.candidates(text.split(), 0)] == rolesets.split()


def test_a_roleset_of_several_words_has_their_places():
    words = ["Lo", "llevó", "A", "CABO"]
    whole = Candidate("llevar_a_cabo.a2", companions=(2, 3))
    assert LEXICON.likely_candidates(words, 1, verbs=[1]) == [whole]
    assert LEXICON.likely_candidates(words, 1, verbs=[1, 3]) == [Candidate("llevar.a2")]


@pytest.mark.parametrize(
    ("word", "roleset", "lemma"),
    [
        ("fue", "ir.b1", "ir"),
        ("fue", "ser.c2", "ser"),
        ("llevó", "llevar_a_cabo.a2", "llevar"),
        ("vendió", "sell.01", "vender"),
        ("vendió", None, "vender"),
    ],
)
def test_the_roleset_tells_the_lemma(word, roleset, lemma):
    assert Glossary(None, "es").lemma(word, roleset, "verb") == lemma

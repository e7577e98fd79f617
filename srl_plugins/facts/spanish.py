"""Spanish's closed classes, as AnCora splits words: a verb keeps the clitics that follow it."""

from srl_plugins.facts.grammar import Grammar, phrases
from srl_plugins.lexicon.word_forms import word_set

_PRESENT = "o es e en a as an"
_REGULAR = "emos éis amos áis ía ías íamos íais ían ido er erse"
_PAST = "iste imos isteis ieron iera ieras iéramos ierais ieran iese ieses iésemos iesen iendo"
_FUTURE = "é ás á emos éis án ía ías íamos íais ían"
# Each modal's stems, with their endings.
_MODAL_FORMS = {
    "poder": {"pued": _PRESENT, "pod": _REGULAR, "pud": f"e o {_PAST}", "podr": _FUTURE},
    "deber": {"deb": f"{_PRESENT} {_REGULAR} í ió {_PAST}", "deber": _FUTURE},
    "tener que": {
        "tien": "es e en",
        "teng": "o a as an amos áis",
        "ten": f"{_REGULAR} iendo",
        "tuv": f"e o {_PAST}",
        "tendr": _FUTURE,
    },
}

SPANISH = Grammar(
    modals={
        stem + ending: modal
        for modal, stems in _MODAL_FORMS.items()
        for stem, endings in stems.items()
        for ending in endings.split()
    },
    negative_adverbs=phrases("no, nunca, jamás, tampoco, ni"),
    negative_quantifiers=word_set("nadie nada ningún ninguno ninguna ningunos ningunas ni"),
    negative_links=word_set("ni sin"),
    negative_concord=True,
    not_denials=(
        ("no", ","),
        *phrases(
            """no sólo, no solo, no solamente, no únicamente, no obstante, no menos de, no más de,
            no en vano, nada más, nada menos, ni más ni menos"""
        ),
    ),
    source_phrases=phrases(
        """según, en palabras de, en palabras del, a juicio de, a juicio del, en opinión de,
        en opinión del"""
    ),
    sources_can_be_criteria=True,
    name_links=word_set("de del"),
    complementizers=word_set("que"),
    citing_conjunctions=word_set("como según"),
    interlocutors=word_set("yo nosotros nosotras tú vos usted ustedes vosotros vosotras"),
    third_persons=word_set("él ella ellos ellas"),
    person_endings=("ista", "istas", "dor", "dora", "dores", "doras", "ero", "era", "eros", "eras"),
    verbs_of_saying=word_set(
        """aclarar admitir advertir afirmar agregar alegar anunciar añadir apuntar argumentar
        asegurar aseverar avisar comentar comunicar confesar confirmar contestar decir declarar
        denunciar desmentir destacar exclamar explicar gritar indicar informar insistir manifestar
        matizar murmurar negar opinar precisar preguntar proclamar prometer puntualizar recalcar
        reconocer reiterar relatar replicar resaltar responder revelar señalar sostener subrayar
        susurrar"""
    ),
)

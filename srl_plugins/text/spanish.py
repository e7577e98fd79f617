"""What decides where Spanish words and sentences end. Words are split as AnCora has them.

`del` and `al` are one word each, and so are a verb with its clitics and a hyphenated compound.
"""

import re

from srl_plugins.lexicon.word_forms import word_set
from srl_plugins.text.rules import Rules

# A plural is abbreviated by doubling its initials: "EE. UU." is "Estados Unidos".
_PLURALS = [
    pair.split(".")
    for pair in sorted(
        word_set("EE.UU Ee.Uu CC.AA CC.OO DD.HH FF.AA FF.CC JJ.OO NN.UU RR.HH RR.SS SS.MM VV.AA")
    )
]
_TITLES = word_set(
    """sr sra srta sres sras srs dr dra dres dras dn dña prof profa ing lic lcdo lcda ldo lda arq
    gral cnel tte sgto cmte pdte gob mons fr pbro excmo excma ilmo ilma mr mrs ms"""
)
_LEADING = _TITLES | word_set("sto sta av avda avd pza ctra vs cf cfr ej p.ej p.d")
_NUMBERED = word_set(
    """art arts núm núms num nro no pág págs pag p pp cap caps vol vols fig figs apdo párr tel tfno
    telf ext ref exp dpto depto km op ed ene feb mar abr may jun jul ago sep sept oct nov dic"""
)
_TRAILING = word_set("cía hnos ltda inc corp co jr dpto depto admón prov univ ed eds")
_LIST_ENDINGS = word_set("etc aprox ud uds vd vds dcha izq izda pta ptas cit ibíd máx mín ss")


def _any_of(words: frozenset[str]) -> str:
    return f"(?i:{'|'.join(map(re.escape, sorted(words)))})"


_SINGLE_WORDS = [
    r"[¿¡«»‹›—―]|\.{3,}|…",
    # Between digits it marks a range. Next to a word, a hyphen is typed for a dash.
    r"(?<!\d)–|–(?!\d)|-{2,}(?![\w-]*/)|(?<![\w/:;])-(?!\d)|-(?![\w/])(?<![:;]-)",
    # Before a number it is a minus sign, unless another hyphen closes the aside.
    r"(?<![\w/])-(?=\d[^-\n]{0,150}[^\s-]-(?!\w))",
    r"\b\d++\.?(?:[ºª]|er\b)|\b[NnDM]\.?[ºª]",
    # spaCy takes these for an initial, as in "CiU.", and for a smiley.
    r"(?<=[a-z][A-Z])\.(?![\w.])|(?<=\w)\)(?=:)",
    *(rf"\b{a}\.(?:{b}\b\.?|(?= {b}\b))|(?<=\b{a}\. ){b}\b\.?" for a, b in _PLURALS),
    # An abbreviation keeps its dot within a sentence.
    rf"\b(?=[^\W\d]{{1,5}}\.)(?<![./@])(?:{_any_of(_NUMBERED - {'no', 'mar'})}\.(?= \d)"
    rf"|{_any_of(_TRAILING | _LIST_ENDINGS)}\.(?=[,;:)]| [a-záéíóú\d(])|etc(?=\.))",
]

SPANISH = Rules(
    language="es",
    weights="es",
    leading=_LEADING | {first.lower() for first, _ in _PLURALS},
    also_words=word_set("cc ss ms fr"),
    never_abbreviations=word_set("no mar PP"),
    numbered=_NUMBERED,
    labels=word_set("fig figs art cap vol apdo"),
    letter_label=re.compile(r"[B-DF-NP-XZ]\b|[A-Z]{1,4}-\d"),
    trailing=_TRAILING,
    citing=frozenset(),
    list_endings=_LIST_ENDINGS
    | {name.lower() for pair in _PLURALS for name in (pair[1], ".".join(pair))},
    lettered=word_set(
        """plan vitamina vitaminas hepatitis gripe tipo grupo clase categoría modelo serie opción
        fase nivel parte sección anexo apéndice figura tabla punto factor proteína generación letra
        equipo bloque puerta edificio talla caja grados °"""
    ),
    first_words=word_set(
        """a además ahora al algunos ambos antes aquí así asimismo aunque ayer como cómo con cuando
        cuándo de desde después dónde durante el él ella ellas ellos en entonces entre era es esa
        ese eso esta está estas este esto estos finalmente fue ha hace hasta hay hoy incluso la las
        le lo los luego me mi mientras muchos nada nadie ni no nos nosotros nunca otra otro otros
        para pero pese por porque pues qué quién se según si sí sin sólo solo son su sus también
        tampoco todo todos tras un una uno unos y ya yo"""
    ),
    always_capitalised=frozenset(),
    speech_verbs=word_set(
        """dijo dice decía preguntó pregunta preguntaba respondió responde contestó contesta gritó
        grita exclamó exclama susurró murmuró añadió añade agregó replicó repitió insistió pensó
        escribió suspiró"""
    ),
    prefixes=word_set("anti co ex neo post pre pro pseudo semi vice"),
    coordinators=word_set("y e o u ni"),
    page_words=word_set("página pág p"),
    dashes="—–―-",
    opening_marks="¿¡",
    single_words=re.compile("|".join(_SINGLE_WORDS)),
    plain_marks={
        **dict.fromkeys("«»‹›", '"'),
        **dict.fromkeys(["—", "–", "―", "--"], "-"),
        "…": "...",
    },
)

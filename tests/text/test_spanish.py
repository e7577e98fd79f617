"""Spanish raw text."""

import textwrap

import pytest
from hypothesis import given, strategies

from srl_plugins.text.conventions import Conventions
from srl_plugins.text.languages import is_foreign, is_written_in
from srl_plugins.text.segmentation import Segmenter

SPANISH = Segmenter("es")


def model_words(text):
    clean, sentences = SPANISH.split(text)
    spell = Conventions(language="es").spell
    return " | ".join(" ".join(spell(clean.text, *span) for span in own) for own in sentences)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("¿Vino?¡Qué bien!", "¿ Vino ? | ¡ Qué bien !"),
        ("Dijo:«Ven»… y “calló”", 'Dijo : " Ven " ... y " calló "'),
        ("Del mar al río, dándoselo", "Del mar al río , dándoselo"),
        ("El pacto franco-alemán acabó 2-1", "El pacto franco-alemán acabó 2-1"),
        ("Vino —dijo Ana—, y -eso sí- se fue", "Vino - dijo Ana - , y - eso sí - se fue"),
        ("Eva -25 años- soportó -7,5 grados", "Eva - 25 años - soportó -7,5 grados"),
        ("Pagó 1.500,25 €, el 3,5%, en 1990–1995.", "Pagó 1.500,25 € , el 3,5% , en 1990–1995 ."),
        ("La 1.ª, el 2º y el 3.er piso del n.º 4", "La 1.ª , el 2º y el 3.er piso del n.º 4"),
        ("Dña. Eva y la Sra. Gil, pág. 4", "Dña. Eva y la Sra. Gil , pág. 4"),
        ("EE. UU. y EE.UU. votan a CiU.", "EE. UU. y EE.UU. votan a CiU ."),
        ("Pan, etc., y sal, etc.", "Pan , etc. , y sal , etc ."),
        ("Mira https://example.org/a-b/ :-)", "Mira https://example.org/a-b/ :-)"),
    ],
)
def test_words_as_the_model_gets_them(text, expected):
    assert model_words(text) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "El Dr. Vidal vendió la finca. | ¿Compró Marta el coche?",
        "Viajó a EE. UU. en mayo. | Vive en EE.UU. | Marta se quedó. | Las FF. AA. no opinan.",
        "Lo firmó D. Luis de la Rosa con J. M. Gil. | Llegó a las 5 p. m. | Luego cenó.",
        "Véase el art. 12, p. ej. en la pág. 3. | Dijo que no. | 20 personas salieron.",
        "Gil y Cía. pagó aprox. 40 euros a Ud. en mano. | Toma vitamina C. | Luis no.",
        "¿Vienes? le preguntó. | Si llueve, ¿qué haremos? | ¡Ay! qué frío.",
        "—¿Vienes? —preguntó Ana. | —No —dijo él—. | Me quedo. | —¡Vaya!",
        "-¿Vienes? -preguntó Ana. | -Sí.",
        "«Me voy». | Ana calló. | «¿Por qué?», dijo Luis. | «No sé.» | Nadie habló.",
        "Lima, 3 may.- | El Gobierno dimitió.",
        "Esperó... y nada. | Esperó... | Nadie vino.",
        "llegamos tarde. | ¿y tú? | no sé",
        "Resultados del trimestre |\nLas ventas subieron en mayo.",
        "Compramos: |\n- leche |\n- unos huevos |\n• Pan",
        "Anoche los directivos de la vieja compañía ferroviaria nombraron a\nMaría López.",
    ],
)
def test_breaks(marked):
    text = marked.replace(" |", "")
    found = [text[spans[0][0] : spans[-1][1]] for spans in SPANISH.sentences(text)]
    assert found == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("El consejo apro-\nbó la cons-\ntrucción.", "El consejo aprobó la construcción."),
        ("Firmó el pacto PSOE-\nPP ayer.", "Firmó el pacto PSOE-PP ayer."),
        ("Vino -según dijo-\npara verla.", "Vino -según dijo- para verla."),
        ("Vino -con su her-\nmano- a verla.", "Vino -con su hermano- a verla."),
        ("Vino —según dijo—\npara verla\n—a solas—.", "Vino —según dijo— para verla —a solas—."),
        ("—Ya llegué.\n—bueno, pasa.", "—Ya llegué.\n—bueno, pasa."),
        ("—comprar pan\n—pagar la luz", "—comprar pan\n—pagar la luz"),
    ],
)
def test_line_ends(text, expected):
    assert SPANISH.split(text)[0].text == expected


@pytest.mark.parametrize("width", [30, 45, 72])
def test_wrapping_changes_nothing(width):
    text = (
        "La Sra. Ibáñez, que dirige el puerto de Vigo desde 2019, dijo el lunes que la naviera "
        "Costa Norte no pagará la multa. ¿Por qué calló el Ayuntamiento? Nadie lo sabe todavía."
    )
    assert model_words(textwrap.fill(text, width)) == model_words(text)


@given(strategies.lists(strategies.sampled_from([*" \n.?¿«»-—…1ºaE", "EE.", "UU", "etc"])))
def test_words_hold_all_of_the_text_once(parts):
    raw = "".join(parts)
    spans = [span for sentence in SPANISH.sentences(raw) for span in sentence]
    assert "".join("".join(raw[start:end].split()) for start, end in spans) == "".join(raw.split())


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("El Dr. Vidal vendió la finca.", "es"),
        ("Le dijo a un amigo que les daría la casa de Vigo.", "es"),
        ("The baker sold warm bread to a sailor.", "en"),
        ("O padeiro não vendeu o pão para os marinheiros.", "pt"),
        ("Le boulanger a vendu du pain et des gâteaux.", "fr"),
    ],
)
def test_which_language(text, language):
    for ready in "en", "es":
        assert is_written_in(text, ready) == (ready == language) != is_foreign(text, ready)

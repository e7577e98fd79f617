"""`srl://es` at each way in, on sentences that any good model gets right."""

import csv
import json
import tarfile

import pytest
import spacy

import srl_plugins
from srl_plugins.archive.ready_models import ready_archive
from tests.data import FIXTURES, ROOT
from tests.document_files import in_each_format
from tests.predictors.test_frames import check_contract
from tests.runs import allennlp, config_of, evaluate

SALE = "El Dr. Vidal vendió la finca. ¿Compró Marta el coche?"
WHO_AND_WHAT = [
    [("ARG0", "El Dr. Vidal"), ("ARG1", "la finca")],
    [("ARG0", "Marta"), ("ARG1", "el coche")],
]


@pytest.fixture(scope="module")
def srl():
    return srl_plugins.load("srl://es", precision="float32")


def test_it_is_small_and_is_what_its_recipe_makes():
    assert ready_archive("es").stat().st_size <= 40e6
    with tarfile.open(ready_archive("es")) as tar:
        stored = json.load(tar.extractfile("config.json"))
    assert stored["model"] == config_of(ROOT / "training_config/ready/spanish.jsonnet")["model"]


def test_who_did_what(srl):
    sold, bought = (frame for sentence in srl(SALE).sentences for frame in sentence.frames)
    assert [[(a.role, a.text) for a in own.arguments] for own in (sold, bought)] == WHO_AND_WHAT
    assert (sold.lemma, bought.lemma, bought.sentence_index) == ("vender", "comprar", 1)
    doer, thing = sold.arguments
    assert (doer.role_meaning, thing.role_meaning) == ("doer", "thing acted on")
    assert (doer.short_text, thing.head) == ("Dr. Vidal", "finca")


def test_what_it_cannot_know_is_empty(srl):
    (frame,) = srl("El puente fue construido por los romanos.").frames
    unknown = "meaning", "roleset_known", "voice", "auxiliary", "factual", "modal", "said_by"
    assert [name for name in unknown if getattr(frame, name) is not None] == []


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("La empresa no ha pagado la multa.", {"lemma": "pagar", "negated": True}),
        ("Nadie pagó la multa.", {"negated": True}),
        ("Sin embargo, la empresa pagó la multa.", {"negated": False}),
        ("La empresa deberá pagar la multa.", {"modal": "deber"}),
        ("La policía llevó a cabo el registro.", {"lemma": "llevar a cabo"}),
        ("El camión llevó la fruta al mercado.", {"lemma": "llevar"}),
        ("El banco quiere comprárselo.", {"lemma": "comprar", "parent_lemma": "querer"}),
        ("El ministro tuiteó la noticia.", {"lemma": "tuitear"}),
        ("El alcalde dijo que la empresa pagó la multa.", {"said_by": "El alcalde"}),
    ],
)
def test_facts_of_the_last_verb(text, facts, srl):
    frame = srl(text).frames[-1]
    assert {name: getattr(frame, name) for name in facts} == facts


def test_a_verb_of_several_words_shares_none_with_an_argument(srl):
    text = "La jueza puso de relieve el riesgo. Todos están de acuerdo en que subirá."
    for sentence in srl(text).sentences:
        (verb,) = (frame := sentence.frames[0]).verb_pieces
        assert verb.end - verb.start == 3
        assert all(own.end <= verb.start or verb.end <= own.start for own in frame.arguments)


def test_unseen_letters_and_typographic_marks(srl):
    text = "Łukasz Þórsson —el 社長— vendió «la finca» 🎉."
    (sentence,) = srl(text).sentences
    assert "vendió" in [frame.verb for frame in sentence.frames]
    check_contract(sentence.to_json(), text)


def test_english_text_names_the_english_model(srl, caplog):
    assert not srl(SALE).foreign
    assert srl("The baker sold warm bread to a sailor.").foreign
    assert "srl://en" in caplog.text


def test_a_spanish_spacy_pipeline_takes_it_by_default():
    nlp = spacy.blank("es")
    nlp.add_pipe("srl")
    frames = nlp(SALE)._.srl_frames
    assert [[(span.label_, span.text) for span in own.arguments] for own in frames] == WHO_AND_WHAT


def test_documents_of_each_format_give_the_same_rows(tmp_path):
    (tmp_path / "in").mkdir()
    for suffix, content in (documents := in_each_format([SALE])).items():
        (tmp_path / f"in/sale.{suffix}").write_bytes(content)
    options = "--model", "srl://es", "--output-file", tmp_path / "rows.csv"
    allennlp("srl-label", tmp_path / "in", *options)
    with (tmp_path / "rows.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["role"], row["text"]) for row in csv.DictReader(file)]
    assert rows == [*WHO_AND_WHAT[0], *WHO_AND_WHAT[1]] * len(documents)


def test_predict_view_and_evaluate(tmp_path, capsys):
    (tmp_path / "in").write_text(json.dumps({"text": SALE}))
    allennlp("predict", "srl://es", tmp_path / "in", "--output-file", tmp_path / "out", "--silent")
    assert len(json.loads((tmp_path / "out").read_bytes())["sentences"]) == 2
    allennlp("srl-view", "--model", "srl://es", "--text", SALE)
    assert "[ARG1: el coche]" in capsys.readouterr().out
    assert evaluate("srl://es", FIXTURES / "ancora/owls.tbf.xml")["f1"] > 0.5

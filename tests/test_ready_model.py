"""`srl://en`, on inputs that have broken other SRL tools, and on the corpus if it is there."""

import json
import shutil
import tarfile
from itertools import product
from pathlib import Path

import pytest
import spacy
from allennlp.predictors import Predictor

from srl_plugins.archive.ready_models import ready_archive
from srl_plugins.corpus import Sentence, write_corpus
from tests.data import ROOT, frame, shared
from tests.predictors.test_frames import check_contract
from tests.runs import config_of, evaluate, train

EMPTY = {"words": [], "verbs": []}


@pytest.fixture(scope="module")
def predictor():
    return Predictor.from_path("srl://en", precision="float32")


def frames(record):
    return [(verb["verb"], verb["pos"]) for verb in record["verbs"]]


@pytest.mark.parametrize(("name", "stage"), [("en", "small"), ("en-large", "large_4")])
def test_it_is_small_and_its_recipe_can_train_on_from_it(name, stage, monkeypatch):
    assert ready_archive(name).stat().st_size <= 30e6
    with tarfile.open(ready_archive(name)) as tar:
        stored = json.load(tar.extractfile("config.json"))
    monkeypatch.setenv("SRL_STAGE", stage)
    recipe = config_of(ROOT / "training_config/ready/english.jsonnet")
    assert stored["model"].items() <= recipe["model"].items()
    assert stored["validation_dataset_reader"] == recipe["validation_dataset_reader"]


def test_the_readmes_sentence(predictor):
    (verb,) = predictor.predict("The baker sold warm bread to a sailor.")["verbs"]
    assert (
        verb["description"]
        == "[ARG0: The baker] [V: sold] [ARG1: warm bread] [ARG2: to a sailor] ."
    )
    assert verb["roleset"] == "sell.01"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Chapter nine.", []),
        ("I go", [("go", "verb")]),
        ("Noor has left.", [("has", "verb"), ("left", "verb")]),
        ("Mara is happy.", [("is", "verb"), ("happy", "adjective")]),
        ("Lea said [sic] that Tom said no.", [("said", "verb")] * 2),
        ("Mara  fixed\tthe 🚲 pump.", [("fixed", "verb")]),
    ],
)
def test_predicates(text, expected, predictor):
    record = predictor.predict(text)
    assert frames(record) == expected
    check_contract(record, text)


def test_copulas_and_nouns_unless_only_verbs_are_wanted(predictor):
    assert ("is", "verb") in frames(predictor.predict("The soup is cold."))
    text = "The council's approval of the plan surprised us."
    assert {("approval", "noun"), ("surprised", "verb")} <= set(frames(predictor.predict(text)))
    verbs = type(predictor)(predictor._model, predictor._dataset_reader, verbs_only=True)
    assert frames(verbs.predict(text)) == [("surprised", "verb")]
    assert frames(verbs.predict_json({"sentence": text, "predicates": [3]})) == [
        ("approval", "noun")
    ]


def test_nothing_is_truncated(predictor):
    text = "The courier carried " + "a crate , " * 300 + "and then signed the form ."
    record = predictor.predict(text)
    check_contract(record, text)
    (signed,) = (verb for verb in record["verbs"] if verb["verb"] == "signed")
    assert signed["tags"][905:] == ["B-V", "B-ARG1", "I-ARG1", "O"]
    record = predictor.predict(f"Tom wrote {'x' * 2400} and signed it.")
    assert (len(record["words"]), record["verbs"][-1]["tags"][4:6]) == (7, ["B-V", "B-ARG1"])


def test_empty_and_invisible_words(predictor):
    words = ["Ines", "\u200b", "painted", "\u00ad", "", "the", "gate"]
    empty = [{"sentence": ""}, {"sentence": " \t "}, {"tokens": []}]
    *before, record, after = predictor.predict_batch_json([*empty, {"tokens": words}, empty[0]])
    assert [*before, after] == [EMPTY] * 4
    assert (record["words"], frames(record)) == (words, [("painted", "verb")])
    check_contract(record)


def test_an_unseen_verb_has_a_roleset_of_its_own(predictor):
    (verb,) = predictor.predict("The robot defenestrated the toaster.")["verbs"]
    assert verb["roleset"] == "defenestrate.01"
    (verb,) = predictor.predict("The robot zorbulated the toaster.")["verbs"]
    assert (verb["roleset"][:8], verb["roleset_known"]) == ("zorbulat", False)


@pytest.mark.parametrize(
    ("text", "word", "roleset"),
    [
        ("Prosecutors charged him with murder.", "charged", "charge.05"),
        ("The club called off the match.", "called", "call_off.06"),
        ("The banks narrow the river here.", "narrow", "narrow.01"),
        ("Dice the onions.", "Dice", "dice.01"),
        ("The court fined the company.", "fined", "fine.01"),
        ("She wound the rope around a post.", "wound", "wind.01"),
        ("Voters re-elected the mayor.", "re-elected", "reelect.01"),
    ],
)
def test_rolesets_come_from_the_frame_files(text, word, roleset, predictor):
    assert {v["verb"]: v["roleset"] for v in predictor.predict(text)["verbs"]}[word] == roleset


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("IL-6 induces phosphorylation of STAT3.", ": phosphorylation of STAT3]"),
        ("US officials met the envoy.", "[ARG0: US officials] [V: met]"),
        ("COUNCIL SELLS OLD HARBOUR", "[ARG0: COUNCIL] [V: SELLS] [ARG1: OLD HARBOUR]"),
        ("we 😂 loved the show", "[V: loved] [ARG1: the show]"),
        ("The club called the match off.", "[V: called] [ARG1: the match] [C-V: off]"),
    ],
)
def test_case_emoji_and_particles(text, expected, predictor):
    assert any(expected in verb["description"] for verb in predictor.predict(text)["verbs"])


def test_an_argument_of_over_fifty_words(predictor):
    verb = predictor.predict(
        "They concluded that the agency, which had been warned several times by its own inspectors "
        "about cracks in the northern wall of the dam during the wet winters of the previous "
        "decade, failed to order the repairs that the engineers from the regional water board had "
        "recommended in two long letters to the minister."
    )["verbs"][0]
    assert verb["arguments"][-1]["end"] - verb["arguments"][-1]["start"] > 50


def test_given_words_and_predicates(predictor):
    item = {"id": "d7", "tokens": ["New York", "ca", "n't", "sleep"], "predicates": [3]}
    first = {"tokens": ["Close", "the", "window"], "predicates": [0]}
    kept, bad, close = predictor.predict_batch_json([item, item | {"predicates": [9]}, first])
    assert (kept["words"], frames(kept)) == (item["tokens"], [("sleep", "verb")])
    assert (bad["id"], "no word 9" in bad["error"]) == ("d7", True)
    assert close["verbs"][0]["tags"] == ["B-V", "B-ARG1", "I-ARG1"]


def test_a_sentence_does_not_depend_on_its_batch(predictor):
    birds, long = {"sentence": "Birds sing."}, {"sentence": "Owls hunt mice and " * 50}
    alone = json.dumps(predictor.predict_json(birds))
    near = json.loads(alone, parse_float=lambda text: pytest.approx(float(text), abs=1e-4))
    assert predictor.predict_batch_json([long, birds])[1] == near
    assert frames(near) == [("sing", "verb")]


def test_a_script_for_allennlp_models():
    import allennlp_models.tagging  # noqa: F401
    from allennlp_models.structured_prediction.predictors import SemanticRoleLabelerPredictor

    predictor = SemanticRoleLabelerPredictor.from_path(
        "srl://en", "semantic_role_labeling", language="en_core_web_sm"
    )
    result = predictor.predict(sentence="Their approval surprised us.")
    (verb,) = result["verbs"]
    assert verb["tags"] == ["B-ARG0", "I-ARG0", "B-V", "B-ARG1", "O"]
    unnamed = SemanticRoleLabelerPredictor.from_path("srl://en")
    assert unnamed.predict(sentence="Their approval surprised us.") == result
    words = result["words"]
    assert verb["description"] == SemanticRoleLabelerPredictor.make_srl_string(words, verb["tags"])
    doc = spacy.tokens.Doc(spacy.Vocab(), words, pos=["PRON", "NOUN", "VERB", "PRON", "PUNCT"])
    for other in (
        predictor.predict_tokenized(words),
        predictor.predict_batch_json([{"sentence": "Their approval surprised us."}])[0],
        predictor.predict_instances(predictor.tokens_to_instances(doc)),
    ):
        assert [own["tags"] for own in other["verbs"]] == [verb["tags"]]


def errands(people, things, prices):
    """`PRICE` is no role of PropBank's."""
    verbs = {"bought": "buy.01", "sold": "sell.01", "rented": "rent.01", "ordered": "order.02"}
    for person, verb, thing, price in product(people, verbs, things, prices):
        arguments = (0, "ARG0"), (2, 4, "ARG1"), (4, 7, "PRICE")
        words = (person, verb, "the", thing, "for", price, "euros", ".")
        yield Sentence(words, (frame(1, *arguments, roleset=verbs[verb]),), labelled=True)


def test_fine_tuning_on_200_sentences_learns_a_new_role(tmp_path, monkeypatch):
    corpora = {
        "TRAIN": errands(
            ["Ann", "Bo", "We", "She", "Ivan"],
            ["van", "lamp", "boat", "desk", "kite"],
            ["ten", "40"],
        ),
        "DEV": errands(["Mei", "They"], ["piano"], ["six", "900"]),
    }
    for split, sentences in corpora.items():
        write_corpus(tmp_path / split, sentences, "conll2005")
        monkeypatch.setenv(f"SRL_{split}", str(tmp_path / split))
    config = ROOT / "training_config/custom/fine_tune.jsonnet"
    archive = Path(
        shutil.move(train(config, tmp_path / "run", {"trainer.num_epochs": 4}), tmp_path)
    )
    shutil.rmtree(tmp_path / "run")
    old, new = Predictor.from_path(archive).predict_batch_json(
        [{"sentence": "Owls hunt mice at night."}, {"sentence": "Omar bought a coat for 75 euros."}]
    )
    assert new["verbs"][0]["description"].endswith("[ARG1: a coat] [PRICE: for 75 euros] .")
    assert old["verbs"][0]["tags"][:3] == ["B-ARG0", "B-V", "B-ARG1"]


@pytest.mark.parametrize(
    ("corpus", "floors"),
    [
        ("srl-span/en_ewt-test", {"f1": 0.848, "roleset_accuracy": 0.945, "predicate_f1": 0.965}),
        ("srl-masc/masc-test", {"f1": 0.816, "roleset_accuracy": 0.913}),
    ],
)
def test_its_scores(corpus, floors):
    metrics = evaluate("srl://en", shared(f"data/en/{corpus}.conll05.gz"))
    assert {name: metrics[name] for name in floors if metrics[name] < floors[name]} == {}

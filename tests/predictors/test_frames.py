import json
import re
from unittest import mock

import pytest
import torch
from allennlp.predictors import Predictor

from srl_plugins.predictors.inputs import InputError
from tests.data import FIXTURES
from tests.runs import METHODS, allennlp, train

OWLS = {"id": "d7", "tokens": ["Owls", "hunt", "mice", "."]}
EMPTY = {"words": [], "verbs": []}


@pytest.fixture(params=["mixture", "span_baseline"])
def predictor(request, predictor_of):
    return predictor_of(request.param)


def without_scores(record):
    return json.loads(re.sub(r', "(roleset_)?score": [^,}]+', "", json.dumps(record)))


def check_contract(record, text=None):
    for verb in record["verbs"]:
        tags = verb["tags"]
        assert (len(tags), tags[verb["index"]][2:]) == (len(record["words"]), "V")
        assert all(
            before[2:] == tag[2:]
            for before, tag in zip(["O", *tags], tags, strict=False)
            if tag.startswith("I-")
        )
        assert all(0 <= part["score"] <= 1 for part in (verb, *verb["arguments"]))
        for argument in verb["arguments"] if text else ():
            assert text[argument["char_start"] : argument["char_end"]] == argument["text"]


def test_the_output_for_raw_text(predictor):
    spans = [("ARG0", "Owls", 0, 1, 0, 4), ("ARG1", "mice", 2, 3, 10, 14)]
    keys = "role", "text", "start", "end", "char_start", "char_end"
    assert without_scores(predictor.predict("Owls hunt mice.")) == {
        **{"text": "Owls hunt mice.", "char_start": 0, "char_end": 15},
        "words": ["Owls", "hunt", "mice", "."],
        "verbs": [
            {
                "verb": "hunt",
                "index": 1,
                **{"lemma": "hunt", "negated": False, "sentence_index": 0},
                **{"char_start": 5, "char_end": 9},
                "roleset": "hunt.01",
                "description": "[ARG0: Owls] [V: hunt] [ARG1: mice] .",
                "tags": ["B-ARG0", "B-V", "B-ARG1", "O"],
                "arguments": [dict(zip(keys, span, strict=True)) for span in spans],
            }
        ],
    }


@pytest.mark.parametrize("method", METHODS)
def test_every_model_takes_awkward_input(method, predictor_of):
    texts = [
        "Mara  fixed\tthe 🚲 pump.",
        "",
        " \t ",
        "Lea said [sic] that Tom said no.",
        "x" * 2400,
    ]
    words = ["Ines", "\u200b", "painted", "\u00ad", "", "the", "gate"]
    inputs = [*({"sentence": text} for text in texts), {"tokens": words, "predicates": [2]}]
    records = predictor_of(method).predict_batch_json(inputs)
    for record, item in zip(records, inputs, strict=True):
        assert "error" not in record
        check_contract(record, item.get("sentence"))
    assert records[0]["words"] == ["Mara", "fixed", "the", "🚲", "pump", "."]
    assert records[1] == records[2] == EMPTY
    assert (records[-1]["words"], len(records[-1]["verbs"])) == (words, 1)


def test_a_long_sentence_is_not_truncated(predictor):
    text = "The courier carried " + "a crate , " * 300 + "and then signed the form ."
    record = predictor.predict_json({"sentence": text, "predicates": [2, 905]})
    assert (len(record["words"]), record["verbs"][1]["roleset"]) == (909, "sign.01")
    check_contract(record, text)


def test_empty_inputs(predictor):
    assert predictor.predict_batch_json([]) == []
    assert predictor.predict_batch_json([{"tokens": []}, {"sentence": ""}]) == [EMPTY, EMPTY]
    assert predictor.predict("") == predictor.predict_tokenized([]) == EMPTY


@pytest.mark.parametrize(
    ("text", "verbs"),
    [
        ("Chapter nine.", []),
        ("The soup is cold.", ["is"]),
        ("Close the window.", ["Close"]),
        ("The council's approval of the plan surprised us.", ["approval", "surprised"]),
    ],
)
def test_predicates_are_those_that_the_corpus_marks(text, verbs, predictor_of):
    assert [verb["verb"] for verb in predictor_of("mixture").predict(text)["verbs"]] == verbs


def test_a_sentence_that_is_given_no_predicates_skips_the_model(predictor):
    bare, model = {"sentence": "Good night!", "predicates": []}, predictor._model
    with mock.patch.object(model, "predict", wraps=model.predict) as predict:
        records = predictor.predict_batch_json([bare, OWLS, bare])
    assert [s.words for call in predict.call_args_list for s in call.args[1]] == [
        ("Owls", "hunt", "mice", ".")
    ]
    place = {"text": "Good night!", "char_start": 0, "char_end": 11}
    skipped = {"words": ["Good", "night", "!"], "verbs": [], **place}
    assert records == [skipped, predictor.predict_json(OWLS), skipped]


def test_given_tokens_and_predicates_are_kept(predictor):
    tokens = ["New York", "ca", "n't", "sleep"]
    record = predictor.predict_json({"id": [1, None], "tokens": tokens, "predicates": [3]})
    assert (record["id"], record["words"]) == ([1, None], tokens)
    assert [verb["index"] for verb in record["verbs"]] == [3]
    assert predictor.predict_json(OWLS | {"predicates": []})["verbs"] == []


@pytest.mark.parametrize(
    ("word", "roleset"), [("defenestrated", "defenestrate.01"), ("fixes", "fix.02")]
)
def test_an_unseen_word_gets_a_roleset_of_its_own_lemma(word, roleset, predictor):
    record = predictor.predict_json({"tokens": ["Robots", word, "toasters"], "predicates": [1]})
    assert record["verbs"][0]["roleset"] == roleset


def test_a_document_is_split_and_keeps_its_offsets(predictor):
    text = "Mara fixed the pump yesterday.  Owls hunt mice.\n\nChapter nine"
    record = predictor.predict_json({"id": 1, "text": text})
    assert [len(sentence["words"]) for sentence in record["sentences"]] == [6, 4, 2]
    assert record["sentences"][1]["verbs"][0]["arguments"][0]["char_start"] == 32
    for sentence in record["sentences"]:
        check_contract(sentence, text)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (OWLS | {"predicates": [9]}, "no word 9"),
        (OWLS | {"predicates": [True]}, "list of integers"),
        (OWLS | {"sentence": "Owls."}, "exactly one of"),
        (OWLS | {"heads": [2, 1, 0, 3]}, "cycle"),
        (OWLS | {"heads": [0]}, "one entry for each"),
        ({"id": "d7", "sentence": ["Owls"]}, "as 'tokens'"),
        ({"id": "d7", "tokens": ["a"] * 1001}, "1,001 words"),
        ({"id": "d7", "sentence": "a" * 20001}, "20,001 characters"),
    ],
)
def test_bad_input_gives_an_error_record_in_its_place(bad, message, predictor_of):
    predictor = predictor_of("mixture")
    before, failed, after = predictor.predict_batch_json([OWLS, bad, OWLS])
    assert before == after
    assert without_scores(before) == without_scores(predictor.predict_json(OWLS))
    assert message in failed.pop("error")
    assert failed == {"id": "d7", **EMPTY}
    with pytest.raises(InputError, match=message):
        predictor.predict_json(bad)


def test_the_corpus_spelling_is_an_option(archive_of):
    predictor = Predictor.from_path(archive_of("mixture"), role_spelling="corpus")
    assert predictor.predict_json(OWLS)["verbs"][0]["tags"] == ["B-A0", "B-V", "B-A1", "O"]


def test_precision_can_be_overridden(archive_of):
    single, half = (
        Predictor.from_path(archive_of("mixture"), precision=precision).predict("Tom sold a gate.")
        for precision in ("float32", "bfloat16")
    )
    assert single != half


def test_lisa_takes_an_outside_parse_without_retraining(archive_of):
    predictor = Predictor.from_path(archive_of("lisa"), overrides={"model.tree_source": "outside"})
    parses = [OWLS | {"heads": heads} for heads in ([2, 0, 2, 2], [4, 4, 4, 0], None)]
    right, wrong, missing = predictor.predict_batch_json(parses)
    assert right["verbs"] != wrong["verbs"]
    assert "Give 'tokens' with their 'heads'" in missing["error"]


def test_a_batch_that_exhausts_memory_is_halved(predictor_of):
    predictor = predictor_of("mixture")
    predict = predictor._model.predict

    def short_of_memory(tokens, sentences, precision):
        if sum(len(sentence.words) for sentence in sentences) > 8:
            raise torch.OutOfMemoryError
        return predict(tokens, sentences, precision)

    with mock.patch.object(predictor._model, "predict", short_of_memory):
        too_long, *records = predictor.predict_batch_json([{"tokens": ["a"] * 9}, *[OWLS] * 5])
    assert "does not fit" in too_long["error"]
    assert [len(record["verbs"]) for record in records] == [1] * 5


def test_chinese_text_is_segmented(tmp_path):
    raw = {"propositions": FIXTURES / "chinese/cpb1.0.txt", "treebank": FIXTURES / "chinese"}
    options = {"train_data_path": raw, "validation_data_path": raw, "model.language": "zh"}
    archive = train("span_baseline", tmp_path / "run", options | {"trainer.num_epochs": 40})
    record = Predictor.from_path(archive).predict("老师打算买书。")
    assert record["words"][:2] == ["老师", "打算"]
    record = Predictor.from_path(archive).predict_tokenized(["老师", "打算", "买", "书", "。"])
    assert [argument["text"] for argument in record["verbs"][0]["arguments"]] == ["老师", "买书"]


@pytest.mark.parametrize("flags", [[], ["--batch-size", 1]])
def test_the_command_answers_every_line(flags, archive_of, tmp_path, caplog):
    good = json.dumps(OWLS).encode()
    lines = [b"\xef\xbb\xbf" + good, b"", b"{broken", b'{"sentence": "caf\xe9"}', b"[1]", good]
    (tmp_path / "in").write_bytes(b"\r\n".join(lines))
    output = ["--output-file", tmp_path / "out", "--silent"]
    allennlp("predict", archive_of("mixture"), tmp_path / "in", *output, *flags)
    records = list(map(json.loads, (tmp_path / "out").read_text().splitlines()))
    assert ["error" in record for record in records] == [False, True, True, True, False]
    assert records[0]["verbs"][0]["verb"] == "hunt"
    assert "The line is not JSON" in caplog.text


def test_the_command_reads_a_corpus(archive_of, tmp_path):
    flags = ["--use-dataset-reader", "--output-file", tmp_path / "out", "--silent"]
    allennlp("predict", archive_of("mixture"), FIXTURES / "dependency/dev.conll09", *flags)
    records = map(json.loads, (tmp_path / "out").read_text().splitlines())
    assert [len(record["verbs"]) for record in records] == [1, 1, 0, 2, 1]

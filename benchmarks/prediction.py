"""Prediction against `srl_bert` and against the bare encoder, and what each precision costs."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch
from allennlp.models import load_archive
from allennlp.predictors import Predictor
from more_itertools import chunked
from transformers import AutoModel, AutoTokenizer

from benchmarks import srl_bert
from benchmarks.inputs import raw_inputs
from benchmarks.rounds import Case, Figures, interleaved, seconds
from benchmarks.setting import READY, Setting
from srl_plugins import analysis
from srl_plugins.corpus.formats import conllu
from srl_plugins.models.prediction import predict_sentences
from srl_plugins.modules.inference.packed_bert import PackedBert
from srl_plugins.modules.inference.precision import cpu_multiplies_int8, float_precision
from srl_plugins.reports.rendering import Table, percent

_FLOOR_BATCH_SIZE = 32


def speed(setting: Setting) -> Iterator[Table]:
    every = _every(setting)
    cases: dict[str, Case] = {
        "srl_bert float32": partial(srl_bert.predicting, setting, every=every)
    }
    cases["srl_bert over bert-base-uncased float32"] = partial(
        srl_bert.predicting, setting, srl_bert.USUAL_ENCODER, 8 * every
    )
    for precision in _native_precisions(setting):
        cases[f"encoder {precision}"] = partial(_bare_encoder, setting, precision)
        if precision != "float32" and setting.cuda_device < 0:
            cases[f"packed_encoder {precision}"] = partial(_bare_encoder, setting, precision, True)
        for model in setting.models:
            archive = setting.archive(model)
            cases[f"{model} {precision}"] = partial(predicting, setting, archive, precision, every)
        cases[f"{READY}, finding predicates {precision}"] = partial(
            predicting, setting, setting.archive(READY), precision, every, finds_predicates=True
        )
    found = interleaved("Prediction", cases)
    rows = []
    for name, figures in found.items():
        system, precision = name.rsplit(" ", 1)
        rate, floor = figures["rate"], found[f"encoder {precision}"]["rate"]
        ratios = f"{rate / found['srl_bert float32']['rate']:.1f}", f"{rate / floor:.0%}"
        rows.append([system, precision, f"{rate:.0f}", *ratios, f"{figures['gb']:.2f}"])
    headers = ["", "precision", "sentences/s", "× srl_bert", "of the encoder", "peak GB"]
    title = f"Prediction; srl_bert's best batch size is {found['srl_bert float32']['batch']:.0f}"
    yield Table(title, headers, rows, names=2)


def predicting(
    setting: Setting, archive: Path, precision: str, every: int = 1, finds_predicates: bool = False
) -> Iterator[Figures]:
    """Each round has a new predictor, warmed up on dev text, so no cache knows the test set."""
    warm_up, inputs = raw_inputs(setting, "dev")[::10], raw_inputs(setting, "test")[::every]
    if finds_predicates:
        inputs = [
            {"sentence": conllu.comment(s, "text")}
            for s in setting.sentences(False, "test")[::every]
        ]
    loaded = load_archive(archive, cuda_device=setting.cuda_device)
    while True:
        predictor = Predictor.from_archive(loaded, extra_args={"precision": precision})
        predictor.predict_batch_json(warm_up)
        outputs: list[dict[str, Any]] = []
        time = seconds(lambda: outputs.extend(predictor.predict_batch_json(inputs)))  # noqa: B023
        arguments = [len(verb["arguments"]) for output in outputs for verb in output["verbs"]]
        yield {"rate": len(inputs) / time, "arguments": sum(arguments) / len(arguments)}


def _bare_encoder(setting: Setting, precision: str, packed: bool = False) -> Iterator[Figures]:
    """transformers' own pass, with torch's dynamic quantization for int8; or else ours."""
    tokenizer = AutoTokenizer.from_pretrained(setting.encoder)
    model = AutoModel.from_pretrained(setting.encoder, add_pooling_layer=False).to(setting.device)
    if packed:
        model = PackedBert(model, precision)
    elif precision == "int8":
        model = torch.ao.quantization.quantize_dynamic(model, {torch.nn.Linear})
    else:
        model = model.to(getattr(torch, precision))
    texts = [item["sentence"] for item in raw_inputs(setting, "test")[:: _every(setting)]]
    batches = [
        tokenizer.pad({"input_ids": some}, return_tensors="pt").to(setting.device)
        for some in chunked(sorted(tokenizer(texts)["input_ids"], key=len), _FLOOR_BATCH_SIZE)
    ]

    @torch.inference_mode()
    def encode(some: list[Any]) -> None:
        for batch in some:
            model(batch["input_ids"], batch["attention_mask"])

    encode(batches[::-10])
    while True:
        yield {"rate": len(texts) / seconds(partial(encode, batches))}


def accuracy(setting: Setting) -> Iterator[Table]:
    cases: dict[str, Case] = {name: partial(_dev_scores, setting, name) for name in setting.models}
    precisions = _precisions(setting)
    rows = [
        [model, *(percent(scores[precision]) for precision in precisions)]
        for model, scores in interleaved("Accuracy", cases, rounds=1).items()
    ]
    yield Table("Dev F1 of arguments, with given predicates", ["", *precisions], rows)


def _dev_scores(setting: Setting, model: str) -> Iterator[Figures]:
    archive: Any = load_archive(setting.archive(model), cuda_device=setting.cuda_device)
    gold = setting.sentences(archive.model.labels_spans, "dev")
    scores = {}
    for precision in _precisions(setting):
        found = predict_sentences(archive.model.eval(), archive.dataset_reader, gold, precision)
        scores[precision] = analysis.score(gold, filter(None, found))["arguments"]["f1"]
    yield scores


def _every(setting: Setting) -> int:
    """A CPU labels every fourth sentence, and a GPU all."""
    return 4 if setting.cuda_device < 0 else 1


def _precisions(setting: Setting) -> list[str]:
    return ["float32", "bfloat16", *(["int8"] if setting.cuda_device < 0 else [])]


def _native_precisions(setting: Setting) -> list[str]:
    """An emulated precision gives its usual scores, but a time that says nothing."""
    native = {"float32", float_precision(setting.device), cpu_multiplies_int8() and "int8"}
    return [precision for precision in _precisions(setting) if precision in native]

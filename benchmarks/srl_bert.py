"""allennlp-models' `srl_bert`, in float32, over the same encoder as our models."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from allennlp.data import Token, Vocabulary
from allennlp.models import load_archive
from more_itertools import chunked
from tqdm import tqdm
from transformers import AutoTokenizer

from benchmarks.rounds import Figures, seconds
from benchmarks.setting import ALLENNLP, Setting
from srl_plugins import analysis
from srl_plugins.corpus import Frame, Sentence
from srl_plugins.corpus.conversion import convert
from srl_plugins.corpus.formats.bio import tagged_spans
from srl_plugins.dataset_readers import read_location
from srl_plugins.reports.rendering import Table, percent

BATCH_SIZES = (16, 32, 64, 128)
USUAL_ENCODER = "google-bert/bert-base-uncased"

_EPOCHS = 5


def training_config(setting: Setting, sentences: list[Sentence], folder: Path) -> dict[str, Any]:
    convert(sentences, folder / "train.gold_conll", "conll2012")
    return {
        "dataset_reader": {"type": "srl", "bert_model_name": _tokenizer(setting, setting.encoder)},
        "train_data_path": str(folder),
        "model": {"type": "srl_bert", "bert_model": setting.encoder, "embedding_dropout": 0.1},
        "data_loader": {"batch_sampler": {"type": "bucket", "batch_size": 32}},
        "trainer": {
            "optimizer": {"type": "huggingface_adamw", "lr": 5e-5},
            "grad_norm": 1.0,
            "run_confidence_checks": False,
        },
    }


def predicting(setting: Setting, encoder: str | None = None, every: int = 1) -> Iterator[Figures]:
    """Its time does not depend on its weights, so its tag layer is left random.

    It gets gold words, sorted by length, and only the test set's own tags to choose among.
    """
    from allennlp_models.structured_prediction import SrlBert, SrlReader

    sentences = setting.sentences(spans=True, split="test")[::every]
    encoder = encoder or setting.encoder
    roles = {piece.role for s in sentences for f in s.labelled_frames for piece in f.pieces}
    tags = ["O", *(f"{part}-{role}" for role in sorted(roles) for part in "BI")]
    reader = SrlReader(bert_model_name=_tokenizer(setting, encoder))
    model = SrlBert(Vocabulary(tokens_to_add={"labels": tags}), encoder)
    model.to(setting.device).eval()

    def label(some: list[Sentence], batch_size: int) -> None:
        instances = [
            reader.text_to_instance(
                list(map(Token, s.words)), [int(word == predicate) for word in range(len(s.words))]
            )
            for s in some
            for predicate in s.predicates
        ]
        for batch in chunked(sorted(instances, key=lambda one: len(one["tokens"])), batch_size):
            model.forward_on_instances(batch)

    label(sentences[::100], BATCH_SIZES[0])
    best = min(BATCH_SIZES, key=lambda size: seconds(partial(label, sentences[::8], size)))
    while True:
        yield {"rate": len(sentences) / seconds(partial(label, sentences, best)), "batch": best}


def scores(setting: Setting) -> Iterator[Table]:
    """Trains it on EWT first, which is slow on a CPU and resumes. `SRL_MASC` adds MASC."""
    archive = load_archive(_trained(setting), cuda_device=setting.cuda_device)
    corpora = {"EWT": setting.sentences(spans=True, split="test")}
    if masc := os.environ.get("SRL_MASC"):
        corpora["MASC"] = list(read_location(f"{masc}/masc-test.conll05"))
    rows = []
    for name, gold in corpora.items():
        found = [_labelled(archive, sentence) for sentence in tqdm(gold, name)]
        result = analysis.score(gold, found)
        rows.append([name, *(percent(result[key]) for key in ("precision", "recall", "f1"))])
    yield Table("srl_bert on the test sets, with given predicates", ["", "P", "R", "F1"], rows)


def _tokenizer(setting: Setting, encoder: str) -> str:
    """Its reader lowers words only if this name says `uncased`. Else each capital gives [UNK]."""
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    if "uncased" in encoder or not tokenizer.do_lower_case:
        return encoder
    tokenizer.save_pretrained(folder := setting.scratch / "uncased")
    return str(folder)


def _trained(setting: Setting) -> Path:
    folder = setting.folder / "srl_bert"
    if not (archive := folder / "model.tar.gz").exists():
        (data := setting.scratch / "srl_bert").mkdir(exist_ok=True)
        config = training_config(setting, setting.sentences(spans=True, split="train"), data)
        config["trainer"] |= {
            "num_epochs": _EPOCHS,
            "optimizer": {"type": "srl_fused_adamw", "lr": 2e-4},  # that of our recipes
            "learning_rate_scheduler": {"type": "slanted_triangular"},
            "cuda_device": setting.cuda_device,
        }
        (path := data.with_suffix(".json")).write_text(json.dumps(config), encoding="utf-8")
        run = folder / "training"
        flag = "--recover" if any(run.glob("model_state_*.th")) else "--force"
        command = [*ALLENNLP, "train", str(path), "-s", str(run), flag]
        subprocess.run(command, check=True, stdout=sys.stderr)
        (run / archive.name).replace(archive)  # an interrupted run writes an archive too
    return archive


def _labelled(archive: Any, sentence: Sentence) -> Sentence:
    words, places = list(map(Token, sentence.words)), range(len(sentence.words))
    instances = [
        archive.dataset_reader.text_to_instance(words, [int(at == predicate) for at in places])
        for predicate in sentence.predicates
    ]
    outputs = archive.model.eval().forward_on_instances(instances) if instances else []
    frames = (
        Frame.of_pieces(predicate, tagged_spans(output["tags"]))
        for predicate, output in zip(sentence.predicates, outputs, strict=True)
    )
    return Sentence(sentence.words, tuple(frames), labelled=True)

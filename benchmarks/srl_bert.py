"""allennlp-models' `srl_bert`, in float32, over the same encoder as our models."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from allennlp.data import Token, Vocabulary
from more_itertools import chunked

from benchmarks.rounds import Figures, seconds
from benchmarks.setting import Setting
from srl_plugins.corpus import Sentence
from srl_plugins.corpus.conversion import convert

BATCH_SIZES = (16, 32, 64, 128)


def training_config(setting: Setting, sentences: list[Sentence], folder: Path) -> dict[str, Any]:
    convert(sentences, folder / "train.gold_conll", "conll2012")
    return {
        "dataset_reader": {"type": "srl", "bert_model_name": setting.encoder},
        "train_data_path": str(folder),
        "model": {"type": "srl_bert", "bert_model": setting.encoder, "embedding_dropout": 0.1},
        "data_loader": {"batch_sampler": {"type": "bucket", "batch_size": 32}},
        "trainer": {
            "optimizer": {"type": "huggingface_adamw", "lr": 5e-5},
            "grad_norm": 1.0,
            "run_confidence_checks": False,
        },
    }


def predicting(setting: Setting) -> Iterator[Figures]:
    """Its time does not depend on its weights, so its tag layer is left random.

    It gets gold words, sorted by length, and only the test set's own tags to choose among.
    """
    from allennlp_models.structured_prediction import SrlBert, SrlReader

    sentences = setting.sentences(spans=True, split="test")
    roles = {piece.role for s in sentences for f in s.labelled_frames for piece in f.pieces}
    tags = ["O", *(f"{part}-{role}" for role in sorted(roles) for part in "BI")]
    reader = SrlReader(bert_model_name=setting.encoder)
    model = SrlBert(Vocabulary(tokens_to_add={"labels": tags}), setting.encoder)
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

"""The data, configs and trained models that the measurements share."""

import json
import os
import platform
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from allennlp.common import Params
from allennlp.common.file_utils import cached_path
from allennlp.common.util import int_to_device

from srl_plugins.corpus import Sentence
from srl_plugins.dataset_readers.corpus_locations import read_location

CONFIGS = Path(__file__).resolve().parents[1] / "training_config"
READY = "srl://en"
RECIPES = ("span_fast", "mixture_fast")
MODELS = (*RECIPES, READY)
ALLENNLP = (sys.executable, "-m", "allennlp")


@dataclass(frozen=True)
class Setting:
    folder: Path
    cuda_device: int
    models: tuple[str, ...] = MODELS
    other_command: str | None = None

    @property
    def device(self) -> torch.device:
        return int_to_device(self.cuda_device)

    @property
    def scratch(self) -> Path:
        (self.folder / "scratch").mkdir(parents=True, exist_ok=True)
        return self.folder / "scratch"

    def archive(self, model: str) -> Path:
        return (
            self.folder / model / "model.tar.gz" if model in RECIPES else Path(cached_path(model))
        )

    def train_missing_recipes(self) -> None:
        for recipe in self.models:
            if recipe in RECIPES and not (archive := self.archive(recipe)).exists():
                config, resume = CONFIGS / f"ewt/{recipe}.jsonnet", archive.parent.exists()
                command = [*ALLENNLP, "train", str(config), "-s", str(archive.parent)]
                subprocess.run(command + ["--recover"] * resume, check=True, stdout=sys.stderr)

    def evaluated(self, expression: str) -> Any:
        """The value of a jsonnet expression, in which `srl` is the config library."""
        library = json.dumps(str(CONFIGS / "lib/srl.libsonnet"))
        path = self.scratch / f"{os.getpid()}.jsonnet"
        path.write_text(f"local srl = import {library}; {{ value: {expression} }}", "utf-8")
        return Params.from_file(path).params["value"]

    @property
    def encoder(self) -> str:
        return self.evaluated("srl.embeddings.minilm.embedders.pieces.model_name")

    def location(self, spans: bool, split: str) -> str:
        corpus = self.evaluated("srl.corpora.ewt_spans" if spans else "srl.corpora.ewt")
        return corpus["dev"].replace("-dev.conll", f"-{split}.conll")

    def treebank(self, split: str) -> str:
        dev = self.evaluated("srl.corpora.ewt_spans.treebanks.ud.dev")
        return dev.replace("-dev.conll", f"-{split}.conll")

    def corpus(self, spans: bool, split: str) -> list[Sentence]:
        return list(read_location(self.location(spans, split)))

    def sentences(self, spans: bool, split: str) -> list[Sentence]:
        """Those with roles: a few have only a tree."""
        return [sentence for sentence in self.corpus(spans, split) if sentence.frames is not None]

    def description(self) -> str:
        processor = torch.cpu.get_capabilities().get("cpu_name", platform.processor())
        gpu = f", {torch.cuda.get_device_name(self.device)}" if self.cuda_device >= 0 else ""
        return (
            f"{processor}, {torch.get_num_threads()} threads{gpu}; Python "
            f"{platform.python_version()}, torch {torch.__version__}, "
            f"transformers {transformers.__version__}."
        )

"""Trained parsers and their parses, kept under a hash of what they were made from."""

import copy
import json
import logging
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import torch
from allennlp.commands.train import TrainModel
from allennlp.common import Params, Tqdm
from allennlp.common.meta import META_NAME, Meta
from allennlp.common.plugins import import_plugins
from allennlp.common.util import is_distributed, prepare_environment
from allennlp.models import archive_model
from filelock import FileLock
from more_itertools import chunked

from srl_plugins.archive.packing import FORMAT_VERSION
from srl_plugins.corpus import Sentence, Tree, write_corpus
from srl_plugins.corpus.files import replacing
from srl_plugins.corpus.formats import conllu
from srl_plugins.dataset_readers.corpus_locations import read_location
from srl_plugins.models.trained_parser import TrainedParser
from srl_plugins.training.digests import config_digest, digest, file_digest
from srl_plugins.training.random_state import kept_random_state

logger = logging.getLogger(__name__)

_PARSED_AT_A_TIME = 1000


class ParserCache:
    """Several runs may share one folder at once. A parser that was interrupted resumes."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        self._folder, self._device = folder.expanduser().resolve(), device
        self._folder.mkdir(parents=True, exist_ok=True)

    def trained(self, config: dict[str, Any], treebank: Sequence[Sentence], name: str) -> Path:
        """The archive of a parser trained by `config`, on `treebank` in place of its own data."""
        dev = config.get("validation_data_path")
        encoding = config["dataset_reader"].get("encoding")
        dev_sentences = list(read_location(dev, encoding)) if dev else []
        settings = {key: value for key, value in config.items() if not key.endswith("_data_path")}
        folder = self._folder / digest(
            FORMAT_VERSION, config_digest(settings), _content(treebank), _content(dev_sentences)
        )
        archive = folder / "model.tar.gz"
        with FileLock(folder.with_suffix(".lock")):
            if archive.exists():
                logger.info("Parser %s is in the cache: %s", name, folder)
                return archive
            logger.info("Training parser %s on %d sentences in %s", name, len(treebank), folder)
            folder.mkdir(exist_ok=True)
            own = copy.deepcopy(settings)
            own["trainer"]["cuda_device"] = (
                self._device.index if self._device.type == "cuda" else -1
            )
            own["datasets_for_vocab_creation"] = ["train"]
            for reader in ("dataset_reader", "validation_dataset_reader"):
                own.get(reader, {}).pop("encoding", None)  # the copies are UTF-8
            for split, sentences in ("train", treebank), ("validation", dev_sentences):
                if sentences:
                    own[f"{split}_data_path"] = str(folder / f"{split}.conllu")
                    bare = (Sentence(sentence.words, tree=sentence.tree) for sentence in sentences)
                    write_corpus(own[f"{split}_data_path"], bare, conllu.NAME)
            (_train_apart if is_distributed() else _train)(own, folder).replace(archive)
        return archive

    def parses(self, archive: Path, sentences: Sequence[Sentence], name: str) -> list[Tree]:
        words = [sentence.words for sentence in sentences]
        path = self._folder / f"parses-{digest(file_digest(archive), words)}.json"
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                parser = TrainedParser(archive)
                chunks = Tqdm.tqdm(list(chunked(sentences, _PARSED_AT_A_TIME)), f"Parser {name}")
                trees = (
                    tree
                    for chunk in chunks
                    for tree in parser.parse(chunk, self._device, "float32")
                )
                rows = [(tree.heads, tree.relations, tree.probabilities) for tree in trees]
                with replacing(path) as staged:
                    staged.write_text(json.dumps(rows), encoding="utf-8")
        return [Tree(*map(tuple, row)) for row in json.loads(path.read_text(encoding="utf-8"))]


def _train_apart(config: dict[str, Any], folder: Path) -> Path:
    """In a distributed worker's own process, a trainer would wait for the other workers."""
    with ProcessPoolExecutor(1, get_context("spawn"), import_plugins) as process:
        return process.submit(_train, config, folder).result()


def _train(config: dict[str, Any], folder: Path) -> Path:
    """What `allennlp train --recover` does, without taking over this process's log files."""
    params = Params(config)
    params.to_file(str(folder / "config.json"))
    Meta.new().to_file(folder / META_NAME)
    params.pop("evaluation", None)
    with kept_random_state():
        prepare_environment(params)
        run = TrainModel.from_params(params, serialization_dir=str(folder), local_rank=0)
        run.finish(run.run())
    return Path(archive_model(folder, archive_path=folder / "model.partial"))


def _content(sentences: Sequence[Sentence]) -> list[Any]:
    return [(s.words, s.tree and (s.tree.heads, s.tree.relations)) for s in sentences]

"""A parser from an archive, ready to parse words."""

from collections.abc import Sequence
from pathlib import Path
from typing import Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive

from srl_plugins.corpus import Sentence, Tree
from srl_plugins.dataset_readers.base import SentenceReader
from srl_plugins.models.parser import ParserModel
from srl_plugins.models.prediction import predict_sentences
from srl_plugins.modules import namespaces


class TrainedParser:
    """Not a torch module, so that a model which holds one neither trains nor saves it."""

    def __init__(self, archive_file: Path) -> None:
        # Building a model draws random numbers, which the run around it must not notice.
        with torch.random.fork_rng(devices=[]):
            archive = load_archive(archive_file)
        model, reader = archive.model, archive.validation_dataset_reader
        if not isinstance(model, ParserModel) or not isinstance(reader, SentenceReader):
            raise ConfigurationError(f"{archive_file} holds no srl_biaffine_parser.")
        self._model, self._reader = model.eval(), reader
        self.config = archive.config.as_dict(quiet=True)

    def seen_fingerprints(self) -> set[str]:
        """Those of the sentences that it was trained on."""
        return set(namespaces.entries(self._model.vocab, namespaces.PARSED_TEXT))

    def parse(
        self, sentences: Sequence[Sentence], device: torch.device, precision: Optional[str] = None
    ) -> list[Tree]:
        words = [Sentence(sentence.words) for sentence in sentences]
        if next(self._model.parameters()).device != device:
            self._model.to(device)
        trees = []
        for parsed in predict_sentences(self._model, self._reader, words, precision):
            if parsed is None or parsed.tree is None:
                raise torch.OutOfMemoryError("A sentence is too long to parse on this GPU.")
            trees.append(parsed.tree)
        return trees

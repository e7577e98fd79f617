"""A parser from an archive, ready to parse words."""

from collections.abc import Sequence
from pathlib import Path
from typing import Optional

import torch
from allennlp.common.checks import ConfigurationError

from srl_plugins.corpus import Sentence, Tree
from srl_plugins.dataset_readers.base import SentenceReader
from srl_plugins.models.held import HeldModel
from srl_plugins.models.parser import ParserModel
from srl_plugins.modules import namespaces


class TrainedParser(HeldModel):
    """A fixed `srl_biaffine_parser`. Unless it `labels_arcs`, its trees have heads alone."""

    def __init__(self, archive_file: Path, labels_arcs: bool = True) -> None:
        super().__init__(archive_file)
        if not (isinstance(self._model, ParserModel) and isinstance(self._reader, SentenceReader)):
            raise ConfigurationError(f"{archive_file} holds no srl_biaffine_parser.")
        self._model.labels_arcs = labels_arcs

    def seen_fingerprints(self) -> set[str]:
        """Those of the sentences that it was trained on."""
        return set(namespaces.entries(self._model.vocab, namespaces.PARSED_TEXT))

    def parse(
        self, sentences: Sequence[Sentence], device: torch.device, precision: Optional[str] = None
    ) -> list[Tree]:
        words = [Sentence(sentence.words) for sentence in sentences]
        return [own.tree for own in self.predict(words, device, precision) if own.tree]

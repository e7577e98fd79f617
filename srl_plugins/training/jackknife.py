"""Parsing the SRL training text with parsers that did not see it."""

import logging
from collections.abc import Sequence, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Union

from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader
from more_itertools import divide

from srl_plugins.corpus import Sentence, Tree
from srl_plugins.corpus.overlap import fingerprint, fingerprints
from srl_plugins.dataset_readers.corpus_locations import local_path
from srl_plugins.dataset_readers.treebank import TreebankReader
from srl_plugins.models.trained_parser import TrainedParser
from srl_plugins.training.parser_cache import ParserCache

logger = logging.getLogger(__name__)

ParserSource = Union[str, dict[str, Any]]
"""A config, or the path of a config or of an archive."""

# Any two corpora share a few sentences such as "Thank you.", which are not worth five more parsers.
_CHANCE_OVERLAP = 0.01


@dataclass(frozen=True)
class Jackknife:
    """`sentences` is the SRL training text; `held_out` has the fingerprints of dev and test."""

    cache: ParserCache
    sentences: Sequence[Sentence]
    held_out: Set[str]
    folds: int
    allow_held_out_in_archives: bool = False

    def prepare(self, name: str, source: ParserSource) -> tuple[Path, list[Tree]]:
        """The final parser's archive, and a tree for each sentence."""
        keys = [fingerprint(sentence) for sentence in self.sentences]
        if isinstance(source, str) and not source.endswith((".json", ".jsonnet")):
            final = Path(local_path(source))
            config, seen = self._checked_archive(name, final)
            shared = seen.intersection(keys)
            treebank = self._treebank(name, config) if shared else []
            folds = self.folds if len(shared) > _CHANCE_OVERLAP * len(seen) else 1
        else:
            config = Params.from_file(source).params if isinstance(source, str) else source
            treebank, folds = self._treebank(name, config), self.folds
            shared = fingerprints(treebank).intersection(keys)
            if len(shared) <= _CHANCE_OVERLAP * len(treebank):
                treebank, shared = _without(treebank, shared), set()
            final = self.cache.trained(config, treebank, name)

        logger.info("Parser %s has seen %d sentences of the SRL training text", name, len(shared))
        parts = [(name, final, set(keys) - shared)]
        for fold, own in enumerate(_folds(keys, shared, folds), start=1):
            title = f"{name}, fold {fold} of {folds}"
            if not (rest := _without(treebank, own)):
                raise ConfigurationError(
                    f"The treebank of parser {name} is too small to jackknife."
                )
            parts.append((title, self.cache.trained(config, rest, title), own))
        trees: dict[int, Tree] = {}
        for title, archive, own in parts:
            if rows := [row for row, key in enumerate(keys) if key in own]:
                parses = self.cache.parses(archive, [self.sentences[row] for row in rows], title)
                trees.update(zip(rows, parses, strict=True))
        return final, [trees[row] for row in range(len(keys))]

    def _checked_archive(self, name: str, archive: Path) -> tuple[dict[str, Any], set[str]]:
        parser = TrainedParser(archive)
        seen = parser.seen_fingerprints()
        if not (seen or self.allow_held_out_in_archives):
            raise ConfigurationError(
                f"Parser {name} ({archive}) has no record of its training text, which may hold the "
                "SRL dev and test sentences. List its config instead."
            )
        if (leaked := seen & self.held_out) and not self.allow_held_out_in_archives:
            raise ConfigurationError(
                f"Parser {name} ({archive}) was trained on {len(leaked)} of the SRL dev and test "
                "sentences. List its config instead, to train it without them, or set "
                "allow_held_out_in_archives."
            )
        return parser.config, seen

    def _treebank(self, name: str, config: dict[str, Any]) -> list[Sentence]:
        if config.get("model", {}).get("type") != "srl_biaffine_parser":
            raise ConfigurationError(f"The model of parser {name} must be an srl_biaffine_parser.")
        options = {k: v for k, v in config["dataset_reader"].items() if k != "token_indexers"}
        reader = DatasetReader.from_params(Params(options))
        if not isinstance(reader, TreebankReader):
            raise ConfigurationError(f"The reader of parser {name} must be an srl_treebank.")
        try:
            treebank = list(reader.usable_sentences(config["train_data_path"]))
        except ConfigurationError as error:
            raise ConfigurationError(
                f"Cannot read the treebank of parser {name}. {error}"
            ) from error
        if not (kept := _without(treebank, self.held_out)):
            raise ConfigurationError(f"The treebank of parser {name} is all SRL dev or test text.")
        return kept


def _folds(keys: Sequence[str], shared: Set[str], count: int) -> list[set[str]]:
    """Stretches of the corpus, so that a fold's documents are new to its parser, as dev's are."""
    ordered = list(dict.fromkeys(key for key in keys if key in shared))
    return list(filter(None, map(set, divide(count, ordered))))


def _without(treebank: Sequence[Sentence], excluded: Set[str]) -> list[Sentence]:
    return [sentence for sentence in treebank if fingerprint(sentence) not in excluded]

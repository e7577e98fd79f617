"""The predictions of an archive or a finished run, for comparing them."""

import glob
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive

from srl_plugins.analysis.alignment import align
from srl_plugins.corpus import CorpusError, Sentence, read_corpus
from srl_plugins.corpus.files import corpus_files
from srl_plugins.corpus.formats.conll2005 import UNKNOWN_WORD
from srl_plugins.dataset_readers.base import SentenceReader
from srl_plugins.experiments.provenance import differences, read_record
from srl_plugins.models.prediction import predict_sentences
from srl_plugins.models.srl import SrlModel
from srl_plugins.modules.inference.precision import float_precision

_ARCHIVE = "model.tar.gz"


def run_folders(location: str) -> list[Path]:
    """The finished runs that a folder or glob stands for, or that lie directly in that folder.

    They are one system's seeds, so runs whose records differ otherwise are refused.
    """
    path = Path(location).expanduser()
    pattern = glob.escape(str(path)) if path.exists() else str(path)
    for inner in "", "*":
        archives = glob.glob(str(Path(pattern, inner, _ARCHIVE)))  # noqa: PTH207 (absolute patterns)
        if folders := sorted(Path(own).parent for own in archives):
            break
    records = {folder: record for folder in folders if (record := read_record(folder))}
    for folder, record in records.items():
        if changed := differences(record, records[first := next(iter(records))]):
            raise ConfigurationError(
                f"{first} and {folder} differ in their {' and '.join(changed)}, so they are not "
                "seeds of one system. Remove the stale run, or give a narrower glob."
            )
    return folders


def run_predictions(folder: Path, gold: Sequence[Sentence], cuda_device: int) -> list[Sentence]:
    """Those that an experiment stored for these sentences, or else what the run's model gives."""
    for path in sorted(folder.glob("*.predictions"), key=lambda own: -own.stat().st_mtime):
        with suppress(CorpusError):
            stored = list(read_corpus(path))
            align(gold, stored)
            if path.with_suffix(".json").exists():  # the evaluation ended
                return stored
    return archive_predictions(str(folder / _ARCHIVE), gold, cuda_device)


def archive_files(location: str) -> list[str]:
    """The archives that a name, an address or a glob stands for."""
    return [location] if "://" in location else list(map(str, corpus_files(location)))


def archive_predictions(
    location: str, gold: Sequence[Sentence], cuda_device: int
) -> list[Sentence]:
    """What a model gives for the gold's sentences, as in `allennlp evaluate`."""
    if all(set(sentence.words) == {UNKNOWN_WORD} for sentence in gold):
        raise ConfigurationError(f"The gold has no words, so {location} cannot label it.")
    archive = load_archive(location, cuda_device=cuda_device)
    model, reader = archive.model.eval(), archive.validation_dataset_reader
    if not (isinstance(model, SrlModel) and isinstance(reader, SentenceReader)):
        raise ConfigurationError(f"{location} holds no SRL model of srl_plugins.")
    precision = float_precision(model.device) if model.precision == "auto" else model.precision
    asked = [replace(s, frames=None) if model.end_to_end else s for s in gold]
    return list(filter(None, predict_sentences(model, reader, asked, precision)))

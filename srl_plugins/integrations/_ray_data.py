"""The Ray Data pipeline of a `BulkJob`. The underscore keeps AllenNLP from importing it."""

import json
import logging
import math
import posixpath
import tempfile
from collections.abc import Iterator
from copy import copy
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet
import ray
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.predictors import Predictor
from more_itertools import map_reduce
from pyarrow.fs import FileSystem, FileType

from srl_plugins.archive.locations import archive_file
from srl_plugins.corpus.encodings import decode
from srl_plugins.corpus.files import READ_ERRORS, suffix_of
from srl_plugins.documents import DocumentError, extract_text
from srl_plugins.documents.formats import DOCUMENT_FORMATS, PLACE_COLUMNS
from srl_plugins.integrations._ray_files import Lines, ParquetRows, Shards, input_files, unpacked
from srl_plugins.integrations.bulk_settings import SPARE_CORES, BulkSettings
from srl_plugins.predictors import FramesPredictor
from srl_plugins.predictors.inputs import INPUT_KEYS
from srl_plugins.predictors.tabulation import tabulate
from srl_plugins.tables import Document
from srl_plugins.tables.folders import report_skipped
from srl_plugins.tables.formats import FORMAT_OF_SUFFIX, input_format_of
from srl_plugins.tables.output_columns import row_columns
from srl_plugins.tables.reading import whole_file
from srl_plugins.tables.rows import Row

logger = logging.getLogger(__name__)

# A shard that keeps killing its worker ends the job.
_RETRIES = 3
_FILE_ERRORS: tuple[type[Exception], ...] = (DocumentError, *READ_ERRORS)
# A document may be a book, and a few of them should still keep several workers busy.
_DOCUMENTS_PER_SHARD, _LEAST_SHARDS = 64, 64
# They have no folders, and a user may lack the right to make what stands for one.
_OBJECT_STORES = ("s3://", "gs://", "gcs://")


class Worker:
    """Makes a line of JSON of each input: its record, or for a table the list of its rows."""

    def __init__(self, archive: Any, job: BulkSettings, source: str) -> None:
        torch.set_num_threads(job.threads)
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "model.tar.gz")
            path.write_bytes(ray.get(archive))
            device = 0 if ray.get_gpu_ids() else -1
            self._predictor: Any = Predictor.from_path(
                path, cuda_device=device, **job.predictor_args
            )
        self._job, self._source = job, source

    def __call__(self, batch: pyarrow.Table) -> pyarrow.Table:
        inputs = batch.to_pylist()
        outputs = (
            self._documents(inputs) if "document" in batch.column_names else self._data(inputs)
        )
        return pyarrow.table(
            {"line": [json.dumps(output, default=str) + "\n" for output in outputs]}
        )

    def _shown(self, path: str) -> str:
        """A local file's path as `srl-label` spells it: from the source as it was given."""
        if "://" in self._source or not Path(path).is_relative_to(self._source):
            return path
        return Path(self._job.source, Path(path).relative_to(self._source)).as_posix()

    def _documents(self, inputs: list[dict[str, Any]]) -> Iterator[list[Row]]:
        documents = (self._document(row["document"]) for row in inputs)
        for batch in tabulate(self._predictor.pipeline, documents, self._job.rows):
            yield from (rows for _, rows, _ in batch)

    def _document(self, path: str) -> Document:
        id = self._shown(path)
        filesystem, _ = FileSystem.from_uri(self._source)
        try:
            with filesystem.open_input_stream(path, compression=None) as file:
                return whole_file(id, extract_text(unpacked(file), name=path))
        except _FILE_ERRORS as error:
            return Document(id, error=str(error))

    def _data(self, inputs: list[dict[str, Any]]) -> Iterator[Any]:
        """Lines of JSON, or rows of Parquet."""
        load = self._predictor.load_line
        files = [row.pop("file") for row in inputs]
        readable = (row for row in inputs if not row.get("error"))
        items = [load(decode(row["line"])) if "line" in row else row for row in readable]
        if self._job.table:
            results = zip(items, self._predictor.pipeline.run(items, warn=False), strict=True)
        else:
            results = zip(items, self._predictor.predict_batch_json(items), strict=True)
        for file, row in zip(files, inputs, strict=True):
            place = f"{file}:{row['number']}" if "number" in row else file
            if error := row.get("error"):
                logger.warning("%s: %s", place, error)
                yield [] if self._job.table else {"id": place, "error": error}
                continue
            item, result = next(results)
            if not self._job.table:
                yield {"id": place} | result
                continue
            id = item.get("id", place) if isinstance(item, dict) else place
            for error in result.errors:
                logger.warning("%s: %s", place if id == place else f"{place}, id {id}", error)
            yield [cells | {"file": self._shown(file)} for cells in self._job.rows.rows(result, id)]


def label_files(job: BulkSettings, can_grow: bool = False) -> None:
    """On a cluster that `can_grow`, the pool of workers grows with it."""
    suffix = next(end for end, kind in FORMAT_OF_SUFFIX.items() if kind == (job.table or "jsonl"))
    has_folders = not job.destination.startswith(_OBJECT_STORES)
    shards = Shards(_absolute(job.destination), file_format=suffix[1:], try_create_dir=has_folders)
    filesystem, destination = shards.filesystem, shards.path
    if filesystem.get_file_info(destination).type != FileType.NotFound:
        raise ConfigurationError(f"{job.destination} exists. Name a new folder for the shards.")
    archive = archive_file(job.archive)
    predictor = Predictor.from_path(archive, **job.predictor_args)  # a worker's error is buried
    datasets, sources = _inputs(job)
    if job.table:
        if not isinstance(predictor, FramesPredictor):
            raise ConfigurationError("--table needs a model of srl_plugins.")
        predictor.pipeline.check_filters(job.rows)
        shards.table = job.table, row_columns(job.rows, predictor.pipeline.roles, sources)
    pool, resources = _pool(job, can_grow)
    stored_archive = ray.put(archive.read_bytes())
    for dataset, size in datasets:
        dataset.repartition(target_num_rows_per_block=size).map_batches(
            Worker,
            fn_constructor_args=(stored_archive, job, _absolute(job.source)),
            batch_format="pyarrow",
            batch_size=size,
            compute=pool,
            max_task_retries=_RETRIES,
            **resources,
        ).write_datasink(copy(shards))
    if has_folders:  # for a job without input
        filesystem.create_dir(destination)
    filesystem.open_output_stream(posixpath.join(destination, "_SUCCESS")).close()


def _inputs(job: BulkSettings) -> tuple[list[tuple[ray.data.Dataset, int]], list[str]]:
    """Each kind of input with the size of its shards, and the source columns that they need."""
    filesystem, source = FileSystem.from_uri(_absolute(job.source))
    if not (files := input_files(filesystem, source)):
        raise ConfigurationError(
            f"{job.source}: no such file, and no input files in such a folder."
        )
    kinds = files_by_format(files, job)
    datasets, documents = (
        [],
        sorted(p for format in DOCUMENT_FORMATS for p in kinds.get(format, ())),
    )
    if documents:
        items = [{"document": path} for path in documents]
        size = min(job.shard_size, _DOCUMENTS_PER_SHARD, math.ceil(len(items) / _LEAST_SHARDS))
        datasets.append((ray.data.from_items(items), size))
    if lines := kinds.get("jsonl", []):
        datasets.append(
            (ray.data.read_datasource(Lines(lines, filesystem=filesystem)), job.shard_size)
        )
    if tables := kinds.get("parquet", []):
        if "id" not in pyarrow.parquet.read_schema(tables[0], filesystem=filesystem).names:
            raise ConfigurationError(f"{job.source} needs an 'id' column: shards have no order.")
        rows = ParquetRows(tables, INPUT_KEYS, filesystem=filesystem)
        datasets.append((ray.data.read_datasource(rows), job.shard_size))
    has_several = bool(lines or tables) and len(lines + tables + documents) > 1
    places = [column for format, column in PLACE_COLUMNS.items() if format in kinds]
    return datasets, places + ["file"] * has_several


def files_by_format(files: list[str], job: BulkSettings) -> dict[str, list[str]]:
    """Among documents, files of unknown kinds are left out. Elsewhere they are lines of JSON."""
    if job.input_format:
        return {job.input_format: files}
    formats = {
        file: input_format_of(Path(file)) if suffix_of(Path(file)) else None for file in files
    }
    documents = [file for file in files if formats[file] in DOCUMENT_FORMATS]
    if not (job.table and documents):
        if marked_up := [file for file in documents if formats[file] != "text"]:
            raise ConfigurationError(f"Documents such as {marked_up[0]} need --table.")
        if tables := [file for file in files if formats[file] in ("csv", "tsv", "excel")]:
            raise ConfigurationError(f"Tables such as {tables[0]} are for srl-label.")
        return {"parquet" if "parquet" in formats.values() else "jsonl": files}
    kinds = map_reduce(files, lambda file: formats[file] or "")
    unread = (file for kind in ("", "csv", "tsv", "excel") for file in kinds.pop(kind, ()))
    report_skipped([suffix_of(Path(file)) or "without a suffix" for file in unread])
    return dict(kinds)


def _pool(job: BulkSettings, can_grow: bool) -> tuple[Any, dict[str, float]]:
    """How many workers, and what each reserves."""
    cores, gpus = (ray.cluster_resources().get(kind, 0) for kind in ("CPU", "GPU"))
    cores -= SPARE_CORES
    share = min(gpus, 1) if job.gpus_per_worker is None else job.gpus_per_worker
    room = int(min(cores / job.threads, gpus / share if share else cores))
    resources = {"num_cpus": job.threads, "num_gpus": share}
    if can_grow:
        first = max(1, min(room, job.workers or room))
        pool = ray.data.ActorPoolStrategy(min_size=1, max_size=job.workers, initial_size=first)
        return pool, resources
    if (job.workers or 1) > room:
        raise ConfigurationError(
            f"{cores:g} cores and {gpus:g} GPUs have room for only {room} such workers."
        )
    return ray.data.ActorPoolStrategy(size=job.workers or room), resources


def _absolute(location: str) -> str:
    return location if "://" in location else str(Path(location).expanduser().absolute())

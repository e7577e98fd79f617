"""The Ray Data pipeline of a `BulkJob`. The underscore keeps AllenNLP from importing it."""

import json
import posixpath
import tempfile
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet
import ray
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.common.file_utils import cached_path
from allennlp.predictors import Predictor
from pyarrow.fs import FileSystem, FileType

from srl_plugins.corpus.decoding import decode
from srl_plugins.integrations._ray_files import Lines, ParquetRows, Shards, input_files
from srl_plugins.integrations.bulk_settings import SPARE_CORES, BulkSettings
from srl_plugins.predictors import FramesPredictor
from srl_plugins.predictors.inputs import INPUT_KEYS
from srl_plugins.tables.formats import FORMAT_OF_SUFFIX

# A shard that keeps killing its worker ends the job.
_RETRIES = 3
# They have no folders, and a user may lack the right to make what stands for one.
_OBJECT_STORES = ("s3://", "gs://", "gcs://")


class Labeller:
    def __init__(self, archive: Any, job: BulkSettings) -> None:
        torch.set_num_threads(job.threads)
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "model.tar.gz")
            path.write_bytes(ray.get(archive))
            device = 0 if ray.get_gpu_ids() else -1
            self._predictor = Predictor.from_path(path, cuda_device=device, **job.predictor_args)

    def __call__(self, rows: pyarrow.Table) -> pyarrow.Table:
        if "line" in rows.column_names:
            lines = map(decode, rows["line"].to_pylist())
            records = self._predictor.predict_batch_json(
                list(map(self._predictor.load_line, lines))
            )
            places = rows["place"].to_pylist()
            records = [{"id": at} | record for at, record in zip(places, records, strict=True)]
        else:
            records = self._predictor.predict_batch_json(rows.to_pylist())
        return pyarrow.table({"record": [json.dumps(r, default=str) + "\n" for r in records]})


def label_files(job: BulkSettings, can_grow: bool = False) -> None:
    """On a cluster that `can_grow`, the pool of workers grows with it."""
    suffix = next(own for own, kind in FORMAT_OF_SUFFIX.items() if kind == (job.table or "jsonl"))
    has_folders = not job.destination.startswith(_OBJECT_STORES)
    shards = Shards(_absolute(job.destination), file_format=suffix[1:], try_create_dir=has_folders)
    if shards.filesystem.get_file_info(shards.path).type != FileType.NotFound:
        raise ConfigurationError(f"{job.destination} exists. Name a new folder for the shards.")
    archive = Path(cached_path(job.archive))
    if archive.is_dir():
        raise ConfigurationError(f"{job.archive} is a folder. Give its model.tar.gz.")
    predictor = Predictor.from_path(archive, **job.predictor_args)  # a worker's error is buried
    if job.table:
        if not isinstance(predictor, FramesPredictor):
            raise ConfigurationError("--table needs a model of srl_plugins.")
        predictor.check_filters(job.rows)
        shards.table = job.table, job.rows.columns(predictor.roles), job.rows
    pool, resources = _pool(job, can_grow)
    _inputs(job).repartition(target_num_rows_per_block=job.shard_size).map_batches(
        Labeller,
        fn_constructor_args=(ray.put(archive.read_bytes()), job),
        batch_format="pyarrow",
        batch_size=job.shard_size,
        compute=pool,
        max_task_retries=_RETRIES,
        **resources,
    ).write_datasink(shards)
    if has_folders:  # for a job without input
        shards.filesystem.create_dir(shards.path)
    shards.filesystem.open_output_stream(posixpath.join(shards.path, "_SUCCESS")).close()


def _inputs(job: BulkSettings) -> ray.data.Dataset:
    filesystem, source = FileSystem.from_uri(_absolute(job.source))
    if not (files := input_files(filesystem, source)):
        raise ConfigurationError(
            f"{job.source}: no such file, and no input files in such a folder."
        )
    named_parquet = any(name.endswith(".parquet") for name in files)
    if (job.input_format or ("parquet" if named_parquet else "jsonl")) == "jsonl":
        return ray.data.read_datasource(Lines(files, filesystem=filesystem))
    if "id" not in pyarrow.parquet.read_schema(files[0], filesystem=filesystem).names:
        raise ConfigurationError(f"{job.source} needs an 'id' column, since shards have no order.")
    return ray.data.read_datasource(ParquetRows(files, INPUT_KEYS, filesystem=filesystem))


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

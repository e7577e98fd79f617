"""What a bulk job is to do. Its workers get a copy."""

from dataclasses import dataclass, field
from typing import Any, Optional

from srl_plugins.tables import RowMaker

INPUT_FORMATS = ("jsonl", "parquet")
# Reading and writing take little time, but would wait for ever if the workers held every core.
SPARE_CORES = 1


@dataclass(frozen=True)
class BulkSettings:
    """Every node must be able to reach `source` and `destination`. The archive is sent to them.

    Attributes:
        source: a file or folder, or its address, such as `s3://...`.
        destination: a new folder for the shards.
        input_format: `jsonl` or `parquet`; by default what the names suggest.
        workers: by default one for each GPU, or else for each `threads` cores. On a cluster it
            is the most, and by default there is no limit.
        gpus_per_worker: by default 1 if there are GPUs. A fraction shares one.
        shard_size: inputs in a shard, which is also the most work that a dying worker loses.
        table: the shards hold the rows of `srl-label` in this format, and not `predict`'s records.
            The source may then hold documents.
        rows: which rows, in a table.
    """

    archive: str
    source: str
    destination: str
    input_format: Optional[str] = None
    workers: Optional[int] = None
    threads: int = 1
    gpus_per_worker: Optional[float] = None
    shard_size: int = 4096
    predictor_args: dict[str, Any] = field(default_factory=dict)
    table: Optional[str] = None
    rows: RowMaker = field(default_factory=RowMaker)

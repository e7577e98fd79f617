"""A local Ray, on the loopback."""

import gzip
import json
import os
import subprocess
import sys
import time
from unittest import mock

import pandas
import psutil
import pytest
from allennlp.common.checks import ConfigurationError

from srl_plugins.integrations.bulk import BulkJob
from tests.data import fixture
from tests.runs import allennlp

SENTENCES = [" ".join(sentence.words) for sentence in fixture("dependency/train.conll09")]


@pytest.fixture
def start(archive_of, tmp_path):
    """Starts `srl-bulk` from `tmp_path/in` to `tmp_path/out`."""
    # Without this file Ray asks the clouds' metadata services where it is, usage reports or not.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    environment = os.environ | {
        **dict.fromkeys(["HOME", "USERPROFILE"], str(tmp_path)),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    }
    jobs = []

    def start(*options):
        command = [sys.executable, "-m", "allennlp", "srl-bulk", archive_of("mixture"), "in", "out"]
        jobs.append(subprocess.Popen([*command, *options], cwd=tmp_path, env=environment))
        return jobs[-1]

    (tmp_path / "in").mkdir()
    yield start
    for job in jobs:
        job.terminate()
        job.wait()


def by_id(files):
    """Scores differ within rounding from one batch to another."""
    lines = [line for file in files for line in file.read_text().splitlines()]
    records = [
        json.loads(line, parse_float=lambda x: pytest.approx(float(x), abs=1e-4)) for line in lines
    ]
    found = {json.dumps(record.get("id")): record for record in records}
    assert len(found) == len(records), "an input was labelled twice"
    return found


def predicted(archive, inputs, tmp_path):
    (tmp_path / "all").write_text("".join(json.dumps(item) + "\n" for item in inputs))
    allennlp("predict", archive, tmp_path / "all", "--output-file", tmp_path / "frames", "--silent")
    return {json.dumps(r["id"]): r for r in map(json.loads, (tmp_path / "frames").open())}


@pytest.mark.slow
def test_each_line_comes_out_once_though_a_worker_is_killed(start, archive_of, tmp_path):
    inputs = [{"id": n, "sentence": SENTENCES[n % len(SENTENCES)]} for n in range(4000)]
    inputs += [
        {"id": {"a": [1]}, "text": "Owls hunt.\u2028Birds sing."},
        {"id": "bad", "tokens": 1},
    ]
    lines = [json.dumps(item, ensure_ascii=False) for item in inputs]
    (tmp_path / "in/a.jsonl").write_text("\r\n".join(lines[:2500]), encoding="utf-8-sig")
    (tmp_path / "in/b.jsonl.gz").write_bytes(gzip.compress("\n".join(lines[2500:]).encode()))
    (tmp_path / "in/c.jsonl").write_bytes(b"\n{broken \xff\n")

    job = start("--shard-size", "50", "--workers", "2")
    while not any(tmp_path.glob("out/*.jsonl")):
        assert job.poll() is None
        time.sleep(0.02)
    processes = psutil.Process(job.pid).children(recursive=True)
    next(process for process in processes if "MapWorker" in " ".join(process.cmdline())).kill()
    assert sum(len(f.read_text().splitlines()) for f in tmp_path.glob("out/*.jsonl")) < len(inputs)
    assert job.wait(300) == 0

    found = by_id(tmp_path.glob("out/*.jsonl"))
    assert "not JSON" in found.pop(json.dumps(f"{tmp_path}/in/c.jsonl:2"))["error"]
    assert found == predicted(archive_of("mixture"), inputs, tmp_path)
    assert (tmp_path / "out/_SUCCESS").exists()


@pytest.mark.slow
def test_parquet_gives_what_predict_gives(start, archive_of, tmp_path):
    import pyarrow.parquet

    inputs = [
        {"id": f"s{n}", "tokens": text.split(), "predicates": [1] if n % 2 else None, "line": n}
        for n, text in enumerate(SENTENCES)
    ]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(inputs), tmp_path / "in/a.parquet")
    assert start("--workers", "1").wait(300) == 0
    assert by_id(tmp_path.glob("out/*.jsonl")) == predicted(archive_of("mixture"), inputs, tmp_path)


def test_a_missing_extra_is_named():
    with (
        mock.patch.dict(sys.modules, ray=None),
        pytest.raises(ConfigurationError, match="pip inst"),
    ):
        BulkJob("model.tar.gz", "in", "out").run()


@pytest.mark.slow
def test_a_table_has_the_rows_of_srl_label(start, archive_of, tmp_path):
    lines = (json.dumps({"id": f"s{n}", "text": text}) + "\n" for n, text in enumerate(SENTENCES))
    (tmp_path / "in/a.jsonl").write_text("".join(lines))
    assert start("--workers", "1", "--table", "csv").wait(300) == 0
    options = "--model", archive_of("mixture"), "--output-file", tmp_path / "all.csv"
    allennlp("srl-label", tmp_path / "in", *options)
    (shard,) = tmp_path.glob("out/*.csv")
    pandas.testing.assert_frame_equal(
        *map(pandas.read_csv, (shard, tmp_path / "all.csv")), atol=1e-4
    )

"""A local Ray, on the loopback."""

import gzip
import json
import lzma
import math
import os
import subprocess
import sys
import time
from contextlib import suppress
from unittest import mock

import pandas
import psutil
import pytest
from allennlp.common.checks import ConfigurationError

from srl_plugins.corpus.files import COMPRESSED_SUFFIXES, open_file
from srl_plugins.integrations.bulk import BulkJob
from tests.data import fixture
from tests.document_files import in_each_format
from tests.runs import allennlp

SENTENCES = [" ".join(sentence.words) for sentence in fixture("dependency/train.conll09")]
S3_ENVIRONMENT = {
    **dict.fromkeys(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"], "testing"),
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
}
# Every Python process of a job loads this. It stops a call to another machine before it is made.
GUARD = """import os, socket, sys

def note(text):
    with open(os.path.join(os.path.dirname(__file__), "log"), "a") as log:
        print(text, file=log)

def refuse(event, args):
    if event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
        host = args[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = args[0]
    else:
        return
    if host not in (None, "", "localhost", "127.0.0.1", "::1", socket.gethostname()):
        note(f"refused {host}")
        raise OSError(f"{host} is another machine")

sys.addaudithook(refuse)
note(sys.orig_argv[:3])
"""
# A cluster with room for one worker. It prints its address, and adds a node for each line read.
CLUSTER = """import sys
from ray._private.node import Node
from ray.cluster_utils import Cluster

Node.start_api_server = lambda node, **_: setattr(node, "_webui_url", None)
cluster = Cluster()
cluster.add_node(num_cpus=2, resources={"TPU": 0}, include_dashboard=False)
print(cluster.address, flush=True)
for _ in sys.stdin:
    cluster.add_node(num_cpus=2, resources={"TPU": 0})
"""
# Ray takes a while to notice a node, so inputs are read slowly until there is a file `hurry`.
DAWDLING = """import json, time

def slowly(text, loads=json.loads, **options):
    if text[:5] == '{"id"' and not os.path.exists(os.path.join(os.path.dirname(__file__), "hurry")):
        time.sleep(0.05)
    return loads(text, **options)

json.loads = slowly
"""


@pytest.fixture
def environment(tmp_path):
    """Of guarded processes."""
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(GUARD)
    home = dict.fromkeys(["HOME", "USERPROFILE"], str(tmp_path))
    return os.environ | S3_ENVIRONMENT | home | {"PYTHONPATH": str(tmp_path / "site")}


@pytest.fixture
def start(archive_of, environment, tmp_path):
    """Starts `srl-bulk` from `tmp_path/in` to `tmp_path/out`."""
    jobs = []

    def start(*options, folders=("in", "out"), **streams):
        command = [sys.executable, "-m", "allennlp", "srl-bulk", archive_of("mixture"), *folders]
        jobs.append(
            subprocess.Popen([*command, *options], cwd=tmp_path, env=environment, **streams)
        )
        return jobs[-1]

    (tmp_path / "in").mkdir()
    yield start
    for job in jobs:
        job.terminate()
        job.wait()
    guarded = (tmp_path / "site/log").read_text()
    assert "default_worker.py" in guarded
    assert "refused" not in guarded and "dashboard.py" not in guarded


@pytest.fixture
def s3():
    """A client of a server on the loopback, and the end of its objects' addresses."""
    import boto3
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    address = "{}:{}".format(*server.get_host_and_port())
    with mock.patch.dict(os.environ, S3_ENVIRONMENT):
        client = boto3.client("s3", endpoint_url=f"http://{address}")
        client.create_bucket(Bucket="texts")
        yield client, f"?scheme=http&endpoint_override={address}&region=us-east-1"
    server.stop()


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
    workers_of(job)[0].kill()
    assert sum(len(f.read_text().splitlines()) for f in tmp_path.glob("out/*.jsonl")) < len(inputs)
    assert job.wait(300) == 0

    found = by_id(tmp_path.glob("out/*.jsonl"))
    assert "not JSON" in found.pop(json.dumps(f"{tmp_path}/in/c.jsonl:2"))["error"]
    assert found == predicted(archive_of("mixture"), inputs, tmp_path)
    assert (tmp_path / "out/_SUCCESS").exists()


@pytest.mark.slow
def test_the_pool_grows_when_a_node_joins_the_cluster(start, environment, tmp_path):
    with (tmp_path / "site/sitecustomize.py").open("a") as site:
        site.write(DAWDLING)
    count = 3000
    lines = (json.dumps({"id": n, "sentence": SENTENCES[n % len(SENTENCES)]}) for n in range(count))
    (tmp_path / "in/a.jsonl").write_text("\n".join(lines))
    environment |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    command = [sys.executable, "-c", CLUSTER]
    with subprocess.Popen(command, env=environment, text=True, **pipes) as cluster:
        job = start("--address", cluster.stdout.readline().strip(), "--shard-size", "20")
        while not any(tmp_path.glob("out/*.jsonl")):
            assert job.poll() is None
            time.sleep(0.02)
        assert len(workers_of(cluster)) == 1
        print(file=cluster.stdin, flush=True)
        while len(workers_of(cluster)) < 2:
            assert job.poll() is None, "the job ended with one worker"
            time.sleep(0.5)
        (tmp_path / "site/hurry").touch()
        assert job.wait(300) == 0
    assert set(by_id(tmp_path.glob("out/*.jsonl"))) == set(map(str, range(count)))


def workers_of(parent):
    workers = []
    for process in psutil.Process(parent.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            workers += [process] * ("MapWorker" in " ".join(process.cmdline()))
    return workers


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


@pytest.mark.slow
def test_documents_beside_data_give_the_rows_of_srl_label(start, archive_of, tmp_path, monkeypatch):
    for suffix, content in in_each_format().items():
        (tmp_path / f"in/a.{suffix}").write_bytes(content)
    (tmp_path / "in/bad.pdf").write_bytes(b"%PDF-")
    (tmp_path / "in/loop").symlink_to(".")
    (tmp_path / "in/b.jsonl.xz").write_bytes(lzma.compress(b'{"id": "b", "text": "Birds sing."}'))
    job = start(
        "--workers", "1", "--table", "csv", stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    log = job.communicate(timeout=900)[0].decode()
    assert job.returncode == 0 and "in/bad.pdf: It is damaged" in log, log[-3000:]
    monkeypatch.chdir(tmp_path)
    allennlp("srl-label", "in", "--model", archive_of("mixture"), "--output-file", "all.csv")
    found, due = (
        pandas.concat(map(pandas.read_csv, tmp_path.glob(pattern)))
        .sort_values("id", kind="stable")
        .reset_index(drop=True)
        for pattern in ("out/*.csv", "all.csv")
    )
    pandas.testing.assert_frame_equal(found, due, atol=1e-4, check_dtype=False)


def test_a_worker_makes_rows_of_documents_and_of_lines(archive_of, tmp_path, caplog):
    import pyarrow

    from srl_plugins.integrations._ray_data import Worker, files_by_format

    def rows(*inputs):
        lines = worker(pyarrow.Table.from_pylist(list(inputs)))["line"].to_pylist()
        return list(map(json.loads, lines))

    job = BulkJob("model", "in", "out", table="csv")
    names = ["a.pdf", "b.srt.xz", "c.jsonl", "d.png"]
    kinds = files_by_format(names, job)
    assert kinds == {"pdf": names[:1], "subtitles": names[1:2], "jsonl": names[2:3]}
    with pytest.raises(ConfigurationError, match="need --table"):
        files_by_format(names, BulkJob("model", "in", "out"))
    archive = archive_of("mixture").read_bytes()
    with mock.patch("ray.get", return_value=archive), mock.patch("ray.get_gpu_ids", list):
        worker = Worker(None, job, str(tmp_path))
    (tmp_path / "a.pdf").write_bytes(b"%PDF-")
    (tmp_path / "b.srt.xz").write_bytes(lzma.compress(in_each_format()["srt"]))
    bad, good = rows(*({"document": str(tmp_path / name)} for name in names[:2]))
    assert (bad, good[0]["id"], good[0]["time"]) == ([], "in/b.srt.xz", "00:00:00.000")
    assert "in/a.pdf: It is damaged" in caplog.text
    line = {"file": str(tmp_path / "c.jsonl"), "number": 1, "line": b"", "error": "It is cut."}
    bad, good = rows(line, line | {"line": b'{"id": 7, "text": "Birds sing."}', "error": ""})
    assert (bad, good[0]["id"], good[0]["file"]) == ([], 7, "in/c.jsonl")


@pytest.mark.parametrize("suffix", COMPRESSED_SUFFIXES)
def test_every_compression_is_read_and_a_damaged_file_is_named(suffix, tmp_path):
    from pyarrow.fs import LocalFileSystem

    from srl_plugins.integrations._ray_files import Lines

    def rows():
        store = dict.fromkeys(["put", "get"], lambda value: value)
        with mock.patch.multiple("ray", init=None, **store):  # without a cluster
            (task,) = Lines([str(path)], filesystem=LocalFileSystem()).get_read_tasks(1)
            return [row for table in task() for row in table.to_pylist()]

    with open_file(path := tmp_path / f"a.jsonl{suffix}", "wb") as file:
        file.write(b"\n{}\n")
    assert rows() == [{"file": str(path), "number": 2, "line": b"{}\n", "error": ""}]
    path.write_bytes(path.read_bytes()[:-5])
    assert "damaged" in rows()[-1]["error"]


@pytest.mark.slow
def test_parquet_on_s3_gives_shards_and_no_folders(start, s3):
    client, options = s3
    for name in "a", "_b":
        table = pandas.DataFrame({"id": [name], "sentence": SENTENCES[:1]})
        client.put_object(Bucket="texts", Key=f"in/{name}.parquet", Body=table.to_parquet())
    folders = [f"s3://texts/{name}{options}" for name in ("in", "new/out")]
    assert start("--workers", "1", folders=folders).wait(300) == 0
    keys = [own["Key"] for own in client.list_objects(Bucket="texts", Prefix="new")["Contents"]]
    shards = [key for key in keys if key.endswith(".jsonl")]
    assert set(keys) == {"new/out/_SUCCESS", *shards}
    bodies = (client.get_object(Bucket="texts", Key=key)["Body"].read() for key in shards)
    assert sorted(json.loads(line)["id"] for line in b"".join(bodies).splitlines()) == ["_b", "a"]


@pytest.mark.slow
def test_a_shard_that_always_kills_its_worker_ends_the_job(start, tmp_path):
    with (tmp_path / "site/sitecustomize.py").open("a") as site:
        site.write(
            "import json; loads = json.loads\n"
            "json.loads = lambda s, **k: os._exit(1) if s[:8] == '{\"fatal\"' else loads(s, **k)\n"
        )
    (tmp_path / "in/a.jsonl").write_text('{"fatal": 1}\n')
    assert start("--workers", "1").wait(300) != 0
    assert not (tmp_path / "out/_SUCCESS").exists()


def test_hidden_data_is_read_and_other_hidden_files_are_named(tmp_path, caplog):
    from pyarrow.fs import LocalFileSystem

    from srl_plugins.integrations._ray_files import input_files

    read = [".a.jsonl", "_b.jsonl.gz", "c", "d/_e.parquet"]
    skipped = ["._a.jsonl", ".a.jsonl.crc", "_temporary/f.jsonl", "d/.DS_Store"]
    root = tmp_path / "_in"
    for name in *read, *skipped, "_SUCCESS":
        (root / name).parent.mkdir(exist_ok=True, parents=True)
        (root / name).touch()
    assert input_files(LocalFileSystem(), root.as_posix()) == [f"{root}/{name}" for name in read]
    assert all(name in caplog.text for name in skipped)


@pytest.mark.parametrize(("cores", "workers", "sizes"), [(5, None, (4, math.inf)), (0, 9, (1, 9))])
def test_a_clusters_pool_may_grow_beyond_its_present_room(cores, workers, sizes):
    from srl_plugins.integrations._ray_data import _pool

    with mock.patch("ray.cluster_resources", return_value={"CPU": cores}):
        pool, _ = _pool(BulkJob("model", "in", "out", workers=workers), can_grow=True)
    assert (pool.initial_size, pool.max_size) == sizes

"""Real servers on the loopback, which the tests start and stop."""

import subprocess
import sys
from contextlib import contextmanager

import pytest


@pytest.fixture(scope="session")
def serving(archive_of, tmp_path_factory):
    @contextmanager
    def serve(*options):
        log = tmp_path_factory.mktemp("server") / "log"
        command = [sys.executable, "-m", "allennlp", "serve", "-p", "0", *options]
        command += ["--archive-path", str(archive_of("span_framed"))]
        with (
            log.open("w") as errors,
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
        ):
            try:
                line = process.stdout.readline()
                assert "http://127.0.0.1:" in line, log.read_text()
                process.address, process.log = line.split()[-1], log
                yield process
            finally:
                process.kill()

    return serve


@pytest.fixture(scope="session")
def server(serving):
    with serving() as process:
        yield process

"""Real servers on the loopback, which the tests start and stop."""

import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
from allennlp.predictors import Predictor

from srl_plugins.server._server import Server
from srl_plugins.server.settings import Settings
from tests.data import FIXTURES

ARCHIVE = FIXTURES / "archives/span_framed.tar.gz"


@pytest.fixture(scope="session")
def predictor():
    return Predictor.from_path(ARCHIVE)


@pytest.fixture(scope="session")
def serving(predictor):
    """Starts a server with the given settings, in a thread of this process."""

    @contextmanager
    def serve(**settings):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            server = Server(predictor, Settings(**settings))
            server.address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
            server.thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
            server.thread.start()
            try:
                yield server
            finally:
                server.should_exit = True
                server.thread.join(60)

    return serve


@pytest.fixture(scope="session")
def server(serving):
    with serving() as running:
        yield running


@pytest.fixture
def command(tmp_path):
    """Starts `allennlp serve` with the given options."""

    @contextmanager
    def serve(*options):
        log = tmp_path / "log"
        command = [sys.executable, "-m", "allennlp", "serve", "-p", "0", *options]
        command += ["--archive-path", str(ARCHIVE)]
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

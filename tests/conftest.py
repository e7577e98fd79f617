import gc
import os
import shutil
import tempfile
from functools import cache

import pytest
from filelock import FileLock
from hypothesis import settings

# AllenNLP and the hub client read these when they are imported.
CACHE = os.environ["ALLENNLP_CACHE_ROOT"] = tempfile.mkdtemp(prefix="srl-tests-")
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ.setdefault("OMP_NUM_THREADS", "1")  # threads only slow tiny models down
# The configs read these, and would give a test the developer's own corpora and encoder.
for name in {name for name in os.environ if name.startswith("SRL_")} - {"SRL_SHARED"}:
    del os.environ[name]
gc.set_threshold(100_000)  # as in a command

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_unconfigure():
    shutil.rmtree(CACHE, ignore_errors=True)


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("there is no CUDA device")


@pytest.fixture(scope="session")
def archive_of(tmp_path_factory):
    """A copy of a fixture config's stored archive, whose weights are the same on every machine."""
    from tests.data import FIXTURES

    folder = tmp_path_factory.mktemp("stored")

    @cache
    def archive(method):
        (folder / method).mkdir()
        stored = FIXTURES / f"archives/{method}.tar.gz"
        return shutil.copyfile(stored, folder / method / "model.tar.gz")

    return archive


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """The archive of a fixture config in its run's folder, trained once for all workers.

    It is for tests of training. What it makes of unseen words depends on the CPU's rounding.
    """
    from tests.runs import train

    root = tmp_path_factory.getbasetemp()
    root = root.parent if "PYTEST_XDIST_WORKER" in os.environ else root

    def archive(method):
        path = root / f"trained-{method}/model.tar.gz"
        with FileLock(root / f"{method}.lock"):
            return path if path.exists() else train(method, path.parent, {}, "--force")

    return archive


@pytest.fixture
def unpacked(archive_of, tmp_path):
    """The mixture's archive as a folder, to damage."""
    shutil.unpack_archive(archive_of("mixture"), tmp_path / "unpacked", filter="data")
    return tmp_path / "unpacked"


@pytest.fixture(scope="session")
def predictor_of(archive_of):
    from allennlp.predictors import Predictor

    return cache(lambda method: Predictor.from_path(archive_of(method)))


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    from tests.embeddings import write_bert

    return write_bert(tmp_path_factory.mktemp("bert"))


@pytest.fixture(scope="session")
def tiny_elmo(tmp_path_factory):
    from tests.embeddings import write_elmo

    return write_elmo(tmp_path_factory.mktemp("elmo"))

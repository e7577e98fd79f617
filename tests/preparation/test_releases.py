"""Downloads are checked against their digests. A local server stands in for the publisher."""

import shutil
import tarfile
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from allennlp.common.checks import ConfigurationError

from srl_plugins.corpus import CorpusError
from srl_plugins.preparation import ewt, factuality, frames
from srl_plugins.preparation.releases import Release, SourceFile, digest
from tests.data import FIXTURES, shared
from tests.runs import allennlp


@pytest.fixture
def site(tmp_path, monkeypatch):
    """The folder that is served, and its address."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (folder := tmp_path / "site").mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_changed_file_is_refused_and_fetched_anew(site):
    folder, address = site
    due = {name: SourceFile(name, name.encode()) for name in "ab"}
    release = Release(address + "/{}.txt", r"(\w)\.txt", digest(due), ["a", "b"])
    (folder / "a.txt").write_text("a")
    (folder / "b.txt").write_text("changed")
    with pytest.raises(CorpusError, match=r"/\*\.txt is damaged or has changed"):
        release.files()
    (folder / "b.txt").write_text("b")
    assert {name: file.text() for name, file in release.files().items()} == {"a": "a", "b": "b"}


@pytest.mark.parametrize("damage", ["edited", "cut short", "a web page"])
def test_nothing_is_prepared_from_a_bad_download(damage, site, tmp_path, monkeypatch):
    folder, address = site
    source = shutil.copytree(FIXTURES / "frames", tmp_path / "frames")
    due = digest(frames.RELEASE.files([source]))
    monkeypatch.setattr(
        frames, "RELEASE", replace(frames.RELEASE, address=f"{address}/a", sha256=due)
    )

    def publish():
        with tarfile.open(folder / "a", "w:gz") as tar:
            tar.add(source, "release/frames")
        return (folder / "a").read_bytes()

    sound = publish()
    (source / "hunt.xml").write_text("<frameset/>")
    content = {"edited": publish(), "cut short": sound[:600], "a web page": b"<p>Sign in</p>"}
    (folder / "a").write_bytes(content[damage])
    with pytest.raises(ConfigurationError, match="SHA-256"):
        allennlp("srl-prepare", "frames", tmp_path / "out")
    assert not (tmp_path / "out").exists()
    (folder / "a").write_bytes(sound)
    assert frames.prepare_frames(tmp_path / "out")[0] == 9


@pytest.mark.parametrize(
    ("release", "folder"),
    [
        (ewt.TREEBANK, "treebank-ud-ewt"),
        (ewt.SKELETONS, "srl-span"),
        (ewt.GUM, "treebank-sd-gum"),
        (frames.RELEASE, "frames"),
        (factuality.RELEASE, "factuality"),
    ],
)
def test_the_digests_are_those_of_the_releases(release, folder):
    assert digest(release.files([shared(f"data/en/{folder}")])) == release.sha256

"""A mock of the Hugging Face Hub on the loopback, for the real client to talk to."""

import base64
import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock
from urllib.parse import unquote, urlparse

REPOSITORY = "ines/srl"


class Hub(ThreadingHTTPServer):
    """It holds one repository, whose `private` is None until it is created."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.files, self.private = {}, None

    @property
    def commit(self):
        return hashlib.sha1(repr(sorted(self.files.items())).encode()).hexdigest()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, value, status=200, **headers):
        body = value if isinstance(value, bytes) else json.dumps(value).encode()
        self.send_response(status)
        for name, header in {"Content-Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), header)
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    def do_GET(self):
        hub, path = self.server, unquote(urlparse(self.path).path)
        if path.startswith(f"/api/models/{REPOSITORY}/tree/"):
            entries = ((name, len(data), _digest(data)) for name, data in hub.files.items())
            self.answer([{"type": "file", "path": n, "size": s, "oid": o} for n, s, o in entries])
        elif path.startswith(f"/api/models/{REPOSITORY}"):
            names = [{"rfilename": name} for name in hub.files]
            self.answer(
                {"id": REPOSITORY, "sha": hub.commit, "private": hub.private, "siblings": names}
            )
        elif path.startswith(f"/{REPOSITORY}/resolve/"):
            content = hub.files[path.split("/", 5)[5]]
            self.answer(content, ETag=_digest(content), X_Repo_Commit=hub.commit)
        else:
            self.answer({}, 404, X_Error_Code="RepoNotFound")

    do_HEAD = do_GET

    def do_POST(self):
        hub, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/api/repos/create":
            request = json.loads(body)
            if hub.private is None:
                hub.private = bool(request.get("private")) or request.get("visibility") == "private"
            self.answer({"url": f"{hub.address}/{REPOSITORY}"})
        elif "/preupload/" in self.path:
            mode = {"uploadMode": "regular", "shouldIgnore": False}
            self.answer({"files": [file | mode for file in json.loads(body)["files"]]})
        elif "/commit/" in self.path:
            for item in map(json.loads, body.splitlines()):
                if item["key"] == "file":
                    hub.files[item["value"]["path"]] = base64.b64decode(item["value"]["content"])
                elif item["key"] == "deletedFile":
                    del hub.files[item["value"]["path"]]
            address = f"{hub.address}/{REPOSITORY}/commit/{hub.commit}"
            self.answer({"commitUrl": address, "commitOid": hub.commit})
        else:
            self.answer({})


def _digest(content):
    return hashlib.sha1(content).hexdigest()


@contextmanager
def mock_hub(home):
    """Points the client at a new `Hub`, with its token and caches under `home`."""
    hub = Hub()
    threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
    settings = {
        "ENDPOINT": hub.address,
        "HUGGINGFACE_CO_URL_TEMPLATE": hub.address + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_TELEMETRY": True,
        "HF_HUB_CACHE": str(home / "cache"),
        "HF_TOKEN_PATH": str(home / "token"),
    }
    try:
        with (
            mock.patch.multiple("huggingface_hub.constants", **settings),
            mock.patch("huggingface_hub.hf_api.api.endpoint", hub.address),
            mock.patch.dict("os.environ", HF_TOKEN="hf_mock", NO_PROXY="127.0.0.1"),
        ):
            yield hub
    finally:
        hub.shutdown()
        hub.server_close()

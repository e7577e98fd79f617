"""Which `Host` and `Origin` headers the service accepts. Every request goes to the loopback."""

import json
from urllib.parse import urlparse

import pytest
import requests
from starlette.responses import Response
from starlette.testclient import TestClient

from srl_plugins.server._sites import SiteGuard
from srl_plugins.server.settings import Settings
from tests.server.client import OWLS, post


@pytest.mark.parametrize(
    "host",
    [
        "other.example",
        "other.example:8000",
        "localhost.other.example",
        "127.0.0.1.example",
        "[",
        "",
    ],
)
def test_a_foreign_host_is_refused_on_every_route(host, server):
    for route in "", "health", "metrics", "static/page.js":
        response = requests.get(server.address + route, headers={"Host": host}, timeout=60)
        assert response.status_code == 403
    assert "--allow-host" in post(server, OWLS, headers={"Host": host}).json()["message"]


@pytest.mark.parametrize("host", ["localhost", "LocalHost.:9000", "[::1]:8000", "srl.localhost"])
def test_the_loopbacks_names_are_answered_on_any_forwarded_port(host, server):
    assert post(server, OWLS, headers={"Host": host, "Origin": f"http://{host}"}).ok


@pytest.mark.parametrize("kind", ["text/plain", "application/x-www-form-urlencoded", None])
@pytest.mark.parametrize("origin", ["https://other.example", "null", "http://127.0.0.1:1"])
def test_a_foreign_origin_is_refused(origin, kind, server):
    def status(origin):
        headers = {"Origin": origin, "Content-Type": kind}
        address = server.address + "predict"
        return requests.post(address, json.dumps(OWLS), headers=headers, timeout=60).status_code

    assert (status(origin), status(None), status(server.address.rstrip("/"))) == (403, 200, 200)


def test_a_named_proxy_may_keep_or_rewrite_the_host(serving):
    with serving(allowed_hosts=["srl.example"]) as server:
        for host in "srl.example", urlparse(server.address).netloc:
            assert post(server, OWLS, headers={"Host": host, "Origin": "https://srl.example"}).ok
        for header, value in ("Host", "other.example"), ("Origin", "https://srl.example.org"):
            assert post(server, OWLS, headers={header: value}).status_code == 403


def test_beyond_the_loopback_any_host_is_answered_unless_some_are_named():
    def status(headers, **settings):
        """The test client calls the application directly, and opens no connection."""
        client = TestClient(SiteGuard(Response(), Settings(**settings)), "http://192.0.2.1")
        return client.post("/", headers=headers).status_code

    assert status({"Host": "srl"}) == status({}, allowed_hosts=["srl.example"]) == 200
    assert status({"Host": "srl"}, allowed_hosts=["srl.example"]) == 403
    assert status({"Origin": "https://other.example"}, allowed_hosts=["*"]) == 403

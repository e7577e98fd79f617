"""Calling a test's server."""

import http.client
import re
import time
from urllib.parse import urlparse

import requests

OWLS = {"sentence": "Owls hunt mice."}


def post(server, value, route="predict", **options):
    return requests.post(server.address + route, json=value, timeout=120, **options)


def metric(server, name):
    text = requests.get(server.address + "metrics", timeout=60).text
    return float(re.search(rf"(?m)^{re.escape(name)} (.*)", text)[1])


def wait_for(server, name, value):
    deadline = time.monotonic() + 60
    while metric(server, name) != value:
        assert time.monotonic() < deadline
        time.sleep(0.02)


def connection(server):
    return http.client.HTTPConnection(urlparse(server.address).netloc, timeout=60)


def stalled_upload(server, size):
    """A request whose last byte has not been sent."""
    upload = connection(server)
    upload.request("POST", "/predict", b" " * size, {"Content-Length": str(size + 1)})
    return upload

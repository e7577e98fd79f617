"""`allennlp serve`, over HTTP."""

import http.client
import json
import re
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlparse

import pytest
import requests
from allennlp.common.checks import ConfigurationError

from srl_plugins.server import batcher
from tests.data import fixture
from tests.runs import allennlp

OWLS = {"sentence": "Owls hunt mice."}
LONG = {"text": "Owls hunt mice. " * 6000}


def post(server, value, route="predict", **options):
    return requests.post(server.address + route, json=value, timeout=120, **options)


def metric(server, name):
    text = requests.get(server.address + "metrics", timeout=60).text
    return float(re.search(rf"(?m)^{re.escape(name)} (.*)", text)[1])


def wait_for_queue(server, length):
    deadline = time.monotonic() + 60
    while metric(server, "srl_queue_length") != length:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def connection(server):
    return http.client.HTTPConnection(urlparse(server.address).netloc, timeout=60)


def test_each_client_gets_the_answer_that_it_would_get_alone(server, predictor_of):
    texts = [" ".join(own.words) for own in fixture("span/train.conll05")] * 2
    inputs = [{"id": n, "text" if n % 2 else "sentence": text} for n, text in enumerate(texts)]
    with ThreadPoolExecutor(32) as pool:
        answers = list(pool.map(lambda item: post(server, item).text, inputs))
    near = [
        json.loads(own, parse_float=lambda x: pytest.approx(float(x), abs=1e-4)) for own in answers
    ]
    assert list(map(predictor_of("span_framed").predict_json, inputs)) == near
    assert metric(server, 'srl_requests_total{route="/predict",status="200"}') >= 32


def test_bad_inputs_get_messages_and_are_not_logged(server):
    secret = {"sentence": "Der Spion hat das Geheimnis und die Karte.", "predicates": [99]}
    for value, route in (secret, "predict"), ([OWLS], "predict"), (OWLS, "predict_batch"):
        response = post(server, value, route)
        assert (response.status_code, len(response.json()["message"]) > 20) == (400, True)
    assert "not JSON" in requests.post(server.address + "predict", b"\xff{", timeout=60).text
    bad, good, _ = post(server, [secret, OWLS, secret | {"predicates": []}], "predict_batch").json()
    assert ("no word 99" in bad["error"], good["verbs"][0]["verb"]) == (True, "hunt")
    assert post(server, [], "predict_batch").json() == []
    assert "Spion" not in server.log.read_text()


def test_the_other_routes(server):
    def get(route):
        return requests.get(server.address + route, timeout=60)

    assert get("health").json() == {"status": "ready"}
    assert get("rolesets/sell.01").json()["roles"]["ARG2"]["meaning"] == "buyer"
    assert get("rolesets/none.01").status_code == 404
    schemas = get("openapi.json").json()["components"]["schemas"]
    (verb,) = post(server, OWLS).json()["verbs"]
    assert set(verb) <= set(schemas["LabelledFrame"]["properties"])
    assert set(verb["arguments"][0]) <= set(schemas["LabelledArgument"]["properties"])
    other_site = post(server, OWLS, headers={"Origin": "https://example.org"})
    assert "access-control-allow-origin" not in other_site.headers


def test_an_oversized_body_is_refused_before_it_has_come(server):
    stated = connection(server)
    stated.request("POST", "/predict", b"{", {"Content-Length": "1000001"})
    assert stated.getresponse().status == 413
    endless = connection(server)
    endless.request(
        "POST",
        "/predict",
        b"%x\r\n%s\r\n" % (2**20, b" " * 2**20),
        {"Transfer-Encoding": "chunked"},
    )
    assert endless.getresponse().status == 413


def test_a_short_request_passes_a_long_one_whose_client_then_leaves(server):
    before, long = metric(server, "srl_batch_size_sum"), connection(server)
    long.request("POST", "/predict", json.dumps({"text": LONG["text"] * 10}))
    while metric(server, "srl_batch_size_sum") == before:
        time.sleep(0.01)
    assert post(server, OWLS).ok
    assert metric(server, "srl_queue_length") == 1
    long.close()
    wait_for_queue(server, 0)
    assert post(server, OWLS).ok
    labelled = metric(server, "srl_batch_size_sum")
    assert post(server, OWLS).ok
    assert metric(server, "srl_batch_size_sum") == labelled + 1 < before + 60_000


def test_overload_then_sigterm_with_other_options(serving, tmp_path):
    (tmp_path / "index.html").write_text("my page")
    options = (
        "--max-queue",
        "1",
        "--static-dir",
        str(tmp_path),
        "--allow-origin",
        "https://a.example",
    )
    with serving(*options) as server, ThreadPoolExecutor(1) as pool:
        assert requests.get(server.address, timeout=60).text == "my page"
        accepted = pool.submit(post, server, LONG)
        wait_for_queue(server, 1)
        refused = post(server, OWLS, headers={"Origin": "https://a.example"})
        server.terminate()
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert refused.headers["Access-Control-Allow-Origin"] == "https://a.example"
        assert len(accepted.result().json()["sentences"]) == 6000
        assert server.wait(60) == 0


def test_what_waits_is_labelled_together_and_a_fault_stays_with_its_job(monkeypatch):
    monkeypatch.setattr(batcher, "BATCH_SIZE", 4)
    batches, lock = [], threading.Lock()

    def label(parts):
        with lock:
            batches.append(parts)
        return [1 // part for part in parts]

    worker = batcher.Batcher(label, size_of=lambda _: 1)
    long, short, bad, gone = map(worker.submit, [[1] * 6, [-1], [0], [9]])
    gone.cancel()
    worker.start()
    worker.stop()
    assert (long.result(), short.result(), batches[0]) == ([1] * 6, [-1], [1, -1, 0, 1])
    assert isinstance(bad.exception(), ZeroDivisionError)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    with pytest.raises(ConfigurationError, match="pip install fastapi"):
        allennlp("serve")

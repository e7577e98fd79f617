"""`allennlp serve`, over HTTP."""

import json
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from allennlp.common.checks import ConfigurationError

from srl_plugins.server import batcher
from tests.data import fixture
from tests.runs import allennlp
from tests.server.client import OWLS, connection, metric, post, stalled_upload, wait_for

LONG = {"text": "Owls hunt mice. " * 2000}


def test_each_client_gets_the_answer_that_it_would_get_alone(server, predictor):
    texts = [" ".join(sentence.words) for sentence in fixture("span/train.conll05")] * 2
    inputs = [{"id": n, "text" if n % 2 else "sentence": text} for n, text in enumerate(texts)]
    with ThreadPoolExecutor(32) as pool:
        answers = list(pool.map(lambda item: post(server, item).text, inputs))
    near = [
        json.loads(text, parse_float=lambda x: pytest.approx(float(x), abs=1e-4))
        for text in answers
    ]
    assert list(map(predictor.predict_json, inputs)) == near
    assert metric(server, 'srl_requests_total{route="/predict",status="200"}') >= 32


def test_bad_inputs_get_messages(server):
    secret = {"sentence": "Der Spion hat das Geheimnis und die Karte.", "predicates": [99]}
    for value, route in (secret, "predict"), ([OWLS], "predict"), (OWLS, "predict_batch"):
        response = post(server, value, route)
        assert (response.status_code, len(response.json()["message"]) > 20) == (400, True)
    assert "not JSON" in requests.post(server.address + "predict", b"\xff{", timeout=60).text
    bad, good, _ = post(server, [secret, OWLS, secret | {"predicates": []}], "predict_batch").json()
    assert ("no word 99" in bad["error"], good["verbs"][0]["verb"]) == (True, "hunt")
    assert post(server, [], "predict_batch").json() == []


def test_every_answer_marks_a_sentence_in_another_language(server):
    german = "Der Hund hat die Katze und das Kind gesehen."
    for _ in range(2):
        inputs = [{"sentence": german}, {"tokens": german.split()}, OWLS]
        answers = post(server, inputs, "predict_batch").json()
        answers += post(server, {"text": f"{german} Owls hunt mice."}).json()["sentences"]
        assert [answer.get("foreign") for answer in answers] == [True, True, None, True, None]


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
    long.request("POST", "/predict", json.dumps({"text": LONG["text"] * 30}))
    while metric(server, "srl_batch_size_sum") == before:
        time.sleep(0.01)
    assert post(server, OWLS).ok
    assert metric(server, "srl_queue_length") == 1
    long.close()
    wait_for(server, "srl_queue_length", 0)
    assert post(server, OWLS).ok
    labelled = metric(server, "srl_batch_size_sum")
    assert post(server, OWLS).ok
    assert metric(server, "srl_batch_size_sum") == labelled + 1 < before + 60_000


def test_the_command_with_options_under_overload_and_then_sigterm(command, tmp_path):
    (tmp_path / "index.html").write_text("my page")
    options = ["--max-queue", "1", "--static-dir", str(tmp_path)]
    options += ["--allow-origin", "https://A.example:443/", "--allow-host", "SRL.example:8443"]
    with command(*options) as server, ThreadPoolExecutor(1) as pool:
        page = requests.get(server.address, headers={"Host": "srl.example"}, timeout=60)
        assert page.text == "my page"
        secrets = [{"text": "Der Spion hat das Geheimnis und die Karte."}, {"Spion": 1}]
        assert post(server, secrets, "predict_batch").ok
        stalled = stalled_upload(server, 10)
        accepted = pool.submit(post, server, LONG)
        wait_for(server, "srl_queue_length", 1)
        refused = post(server, OWLS, headers={"Origin": "https://a.example"})
        server.terminate()
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert refused.headers["Access-Control-Allow-Origin"] == "https://a.example"
        assert len(accepted.result().json()["sentences"]) == 2000
        assert b"stopping" in stalled.getresponse().read()
        assert server.wait(60) == 0
        assert "Spion" not in server.log.read_text()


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

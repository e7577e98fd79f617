"""No client holds up the others, takes memory without limit, or keeps the service from ending."""

import asyncio
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from srl_plugins.server._traffic import _Pace
from srl_plugins.server.steps import SentenceSteps
from tests.server.client import OWLS, connection, metric, post, stalled_upload, wait_for

# The answer repeats the id, and so is larger than the system's buffers.
BULKY = json.dumps(OWLS | {"id": "x" * 16_000_000})


def test_stalled_uploads_are_counted_and_give_way_to_whole_requests(serving):
    with serving(max_body_bytes=1000, patience_seconds=600) as server:
        uploads = [stalled_upload(server, 999) for _ in range(8)]
        wait_for(server, "srl_uploading_bytes", 8 * 999)
        assert stalled_upload(server, 999).getresponse().status == 503
        assert post(server, OWLS).ok
        for upload in uploads:
            upload.close()
        wait_for(server, "srl_uploading_bytes", 0)


def test_a_stalled_upload_runs_out_of_time(serving):
    with serving(patience_seconds=0.1) as server:
        response = stalled_upload(server, 10).getresponse()
        assert (response.status, metric(server, "srl_uploading_bytes")) == (408, 0)


def test_a_trickle_earns_little_time_and_a_burst_no_more_than_the_patience():
    async def deadlines():
        pace = _Pace(15)
        pace._now = lambda: start - 5  # ten seconds later
        start = pace.deadline
        return pace.advance(1) - start, pace.advance(10**9) - start

    assert asyncio.run(deadlines()) == pytest.approx((0, 10), abs=0.01)


def test_an_unread_answer_is_counted_and_then_dropped_and_the_service_ends(serving):
    with serving(max_body_bytes=len(BULKY), patience_seconds=2) as server:
        reader = connection(server)
        reader.connect()
        reader.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
        reader.request("POST", "/predict", BULKY)
        assert reader.sock.recv(12) == b"HTTP/1.1 200"
        wait_for(server, "srl_queue_length", 0)
        assert (
            sum(c.transport.get_write_buffer_size() for c in server.server_state.connections) < 1e6
        )
        server.should_exit = True
        server.thread.join(60)
        assert not server.thread.is_alive()


@pytest.mark.parametrize("words", [["go"] * 990, ["unpronounceable" * 20] * 60])
def test_shorter_sentences_pass_a_long_one(words, serving, monkeypatch):
    begun, may_end, label = threading.Event(), threading.Event(), SentenceSteps.label

    def slow(steps, parts):
        if max(map(steps.size_of, parts)) > 900:
            begun.set()
            may_end.wait(60)
            raise RuntimeError("A fault in one lane is reported like any other.")
        return label(steps, parts)

    monkeypatch.setattr(SentenceSteps, "label", slow)
    with serving() as server, ThreadPoolExecutor(1) as pool:
        long = pool.submit(post, server, {"tokens": words})
        assert begun.wait(60)
        inputs = [OWLS, {"tokens": ["mice"] * 120}, {"sentence": "Birds sing."}]
        answers = post(server, inputs, "predict_batch").json()
        assert ([len(answer["words"]) for answer in answers], long.done()) == ([4, 120, 3], False)
        may_end.set()
        assert long.result().status_code == 500

"""From a request's body to its answer: limits, the queue, and clients that leave."""

import asyncio
import json
from collections.abc import Callable
from typing import Any

from fastapi import HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from prometheus_client import CollectorRegistry, Gauge, Histogram
from starlette.requests import ClientDisconnect

from srl_plugins.corpus.decoding import decode
from srl_plugins.predictors import InputError
from srl_plugins.predictors.frames import json_record
from srl_plugins.predictors.inputs import UnreadableLine, load_line
from srl_plugins.predictors.pipeline import failure
from srl_plugins.server.batcher import Batcher
from srl_plugins.server.settings import Settings
from srl_plugins.server.steps import Steps

# Splitting or writing out more than this would keep the event loop from other requests.
_SMALL_BODY = 2000
# Of all the requests under way, in largest bodies. Their results take far more memory.
_QUEUED_BODIES = 8
_CLIENT_LEFT = 499
_BATCH_BUCKETS = 1, 2, 4, 8, 16, 32, 64, 128, 256


class Service:
    def __init__(self, steps: Steps, settings: Settings, registry: CollectorRegistry) -> None:
        self._steps, self._settings = steps, settings
        self._requests = self._bytes = 0
        sizes = Histogram(
            "srl_batch_size", "Sentences in a batch", buckets=_BATCH_BUCKETS, registry=registry
        )
        queue = Gauge(
            "srl_queue_length", "Requests that are waiting or being labelled", registry=registry
        )
        queue.set_function(lambda: self._requests)
        self.batcher = Batcher(steps.label, steps.size_of, sizes.observe)

    async def answer(self, request: Request, is_batch: bool, with_rows: bool = False) -> Response:
        try:
            body = await self._body(request)
        except ClientDisconnect:
            return Response(status_code=_CLIENT_LEFT)
        room = _QUEUED_BODIES * self._settings.max_body_bytes - self._bytes
        if self._requests >= self._settings.max_queue or len(body) > room:
            raise HTTPException(503, "The queue is full. Try again shortly.", {"Retry-After": "1"})
        self._requests, self._bytes = self._requests + 1, self._bytes + len(body)
        try:
            return await self._labelled(request, body, is_batch, with_rows)
        except InputError as error:
            raise HTTPException(400, str(error)) from None
        finally:
            self._requests, self._bytes = self._requests - 1, self._bytes - len(body)

    async def _body(self, request: Request) -> bytes:
        limit, body = self._settings.max_body_bytes, bytearray()
        message = f"The request is over {limit:,} bytes. Send it in parts."
        if int(request.headers.get("content-length", 0)) > limit:
            raise HTTPException(413, message)
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise HTTPException(413, message)
        return bytes(body)

    async def _labelled(
        self, request: Request, body: bytes, is_batch: bool, with_rows: bool
    ) -> Response:
        async def call(function: Callable[..., Any], *arguments: Any) -> Any:
            if len(body) <= _SMALL_BODY:
                return function(*arguments)
            return await run_in_threadpool(function, *arguments)

        split = await call(self._split, body, is_batch)
        parts = [part for _, own in split if isinstance(own, list) for part in own]
        work = asyncio.wrap_future(self.batcher.submit(parts))
        # After the body, only a disconnect can come.
        left: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait([work, left], return_when=asyncio.FIRST_COMPLETED)
            if not work.done():
                return Response(status_code=_CLIENT_LEFT)
        finally:
            work.cancel()
            left.cancel()
        content = await call(self._content, split, work.result(), is_batch, with_rows)
        return Response(content, media_type="application/json")

    def _split(self, body: bytes, is_batch: bool) -> list[tuple[Any, list[Any] | InputError]]:
        given = load_line(decode(body))
        if isinstance(given, UnreadableLine):
            raise InputError(f"The request's body is not JSON ({given['cause']}).")
        if not is_batch:
            return [(given, self._steps.split(given))]
        if not isinstance(given, list):
            raise InputError("/predict_batch takes a list of inputs. Send one input to /predict.")
        split: list[tuple[Any, list[Any] | InputError]] = []
        for item in given:
            try:
                split.append((item, self._steps.split(item)))
            except InputError as error:
                split.append((item, InputError(str(error))))
        return split

    def _content(
        self, split: list[tuple[Any, Any]], results: list[Any], is_batch: bool, with_rows: bool
    ) -> str:
        records, labelled = [], iter(results)
        for item, parts in split:
            if isinstance(parts, InputError):
                records.append(json_record(item, failure(item, str(parts))))
                continue
            records.append(self._steps.join(item, [next(labelled) for _ in parts], with_rows))
        return json.dumps(records if is_batch else records[0])

"""From a request's body to its answer: the lanes, and clients that leave."""

import asyncio
import json
from bisect import bisect_left
from collections.abc import Callable
from contextlib import ExitStack
from operator import itemgetter
from typing import Any

from fastapi import HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from more_itertools import map_reduce
from prometheus_client import CollectorRegistry, Gauge, Histogram
from starlette.requests import ClientDisconnect

from srl_plugins.corpus.encodings import decode
from srl_plugins.predictors import InputError
from srl_plugins.predictors.inputs import UnreadableLine, load_line
from srl_plugins.predictors.json_predictor import json_record
from srl_plugins.predictors.pipeline import failure
from srl_plugins.server._traffic import PacedAnswer, Traffic
from srl_plugins.server.batcher import Batcher
from srl_plugins.server.settings import Settings
from srl_plugins.server.steps import Steps

# Splitting or writing out more than this would keep the event loop from other requests.
_SMALL_BODY = 2000
_CLIENT_LEFT = 499
_BATCH_BUCKETS = 1, 2, 4, 8, 16, 32, 64, 128, 256


class Service:
    def __init__(
        self, steps: Steps, settings: Settings, traffic: Traffic, registry: CollectorRegistry
    ) -> None:
        self._steps, self._settings, self._traffic = steps, settings, traffic
        sizes = Histogram(
            "srl_batch_size", "Sentences in a batch", buckets=_BATCH_BUCKETS, registry=registry
        )
        queue = Gauge("srl_queue_length", "Whole requests that are under way", registry=registry)
        queue.set_function(lambda: traffic.requests)
        uploads = Gauge("srl_uploading_bytes", "Bytes of unfinished uploads", registry=registry)
        uploads.set_function(lambda: traffic.uploading_bytes)
        self.lanes = [
            Batcher(steps.label, steps.size_of, sizes.observe)
            for _ in range(len(steps.lane_limits) + 1)
        ]

    async def answer(self, request: Request, is_batch: bool, with_rows: bool = False) -> Response:
        try:
            body = await self._traffic.body(request)
            with ExitStack() as place:
                place.callback(self._traffic.admit(len(body)))
                content = await self._answer(request, body, is_batch, with_rows)
                return PacedAnswer(content, self._settings.patience_seconds, place.pop_all().close)
        except ClientDisconnect:
            return Response(status_code=_CLIENT_LEFT)
        except InputError as error:
            raise HTTPException(400, str(error)) from None

    async def _answer(self, request: Request, body: bytes, is_batch: bool, with_rows: bool) -> str:
        async def call(function: Callable[..., Any], *arguments: Any) -> Any:
            if len(body) <= _SMALL_BODY:
                return function(*arguments)
            return await run_in_threadpool(function, *arguments)

        split = await call(self._split, body, is_batch)
        parts = [part for _, pieces in split if isinstance(pieces, list) for part in pieces]
        results = await self._labelled(parts, request)
        return await call(self._content, split, results, is_batch, with_rows)

    async def _labelled(self, parts: list[Any], request: Request) -> list[Any]:
        """Each part goes to the lane for its size. All are dropped if the client leaves."""
        lanes = [bisect_left(self._steps.lane_limits, self._steps.size_of(part)) for part in parts]
        shares = map_reduce(zip(lanes, parts, strict=True), itemgetter(0), itemgetter(1))
        jobs = [asyncio.wrap_future(self.lanes[lane].submit(shares[lane])) for lane in shares]
        work = asyncio.gather(*jobs, return_exceptions=True)
        # After the body, only a disconnect can come.
        left: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait([work, left], return_when=asyncio.FIRST_COMPLETED)
            if not work.done():
                raise ClientDisconnect
        finally:
            for future in *jobs, left:
                future.cancel()
        results = {lane: iter(job.result()) for lane, job in zip(shares, jobs, strict=True)}
        return [next(results[lane]) for lane in lanes]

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

"""Receiving bodies and sending answers, within bounded memory and time whatever a client does."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from fastapi import HTTPException, Request, Response
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from srl_plugins.server.settings import Settings

# The room for all requests, in largest bodies. Their results take far more memory.
_QUEUED_BODIES = 8
_LEAST_BYTES_A_SECOND = 10_000
_LAST_UPLOAD_SECONDS = 1.0
_ANSWER_CHUNK = 1 << 16


class Traffic:
    """Counts a request's bytes from the first that comes until its answer has been sent.

    Unfinished uploads give way to whole requests, so stalled ones cannot shut short ones out.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._room = _QUEUED_BODIES * settings.max_body_bytes
        self.requests = self.uploading_bytes = self._admitted_bytes = 0
        self._uploads: set[asyncio.Timeout] = set()
        self._last_call = float("inf")

    def stop_receiving(self) -> None:
        """Gives the uploads under way one more moment."""
        self._last_call = asyncio.get_running_loop().time() + _LAST_UPLOAD_SECONDS
        for timeout in self._uploads:
            if not timeout.expired():
                timeout.reschedule(self._last_call)

    async def body(self, request: Request) -> bytes:
        self._check_size(int(request.headers.get("content-length", 0)))
        try:
            async with asyncio.timeout(None) as timeout:
                self._uploads.add(timeout)
                return await self._received(request, timeout)
        except TimeoutError:
            closing = {"Connection": "close"}
            if timeout.when() == self._last_call:
                raise _busy("The service is stopping.", closing) from None
            raise HTTPException(408, "The request's body stopped coming.", closing) from None
        finally:
            self._uploads.discard(timeout)

    async def _received(self, request: Request, timeout: asyncio.Timeout) -> bytes:
        body, pace = bytearray(), _Pace(self._settings.patience_seconds)
        try:
            while True:
                timeout.reschedule(min(pace.deadline, self._last_call))
                message = await request.receive()
                if message["type"] == "http.disconnect":
                    raise ClientDisconnect
                chunk = message.get("body", b"")
                body += chunk
                self.uploading_bytes += len(chunk)
                self._check_size(len(body))
                if not message.get("more_body"):
                    return bytes(body)
                if self.uploading_bytes + self._admitted_bytes > self._room:
                    raise _busy("The queue is full.")
                pace.advance(len(chunk))
        finally:
            self.uploading_bytes -= len(body)

    def _check_size(self, size: int) -> None:
        if size > (limit := self._settings.max_body_bytes):
            raise HTTPException(413, f"The request is over {limit:,} bytes. Send it in parts.")

    def admit(self, size: int) -> Callable[[], None]:
        """Takes a place in the queue for a whole body, and returns the call that frees it."""
        if self.requests >= self._settings.max_queue or self._admitted_bytes + size > self._room:
            raise _busy("The queue is full.")
        self.requests += 1
        self._admitted_bytes += size

        def leave() -> None:
            self.requests -= 1
            self._admitted_bytes -= size

        return leave


class PacedAnswer(Response):
    """JSON that is sent as fast as the client reads it, and dropped if the client stops reading.

    Sent at once, it would wait in the connection's buffer, uncounted and without a time limit.
    """

    media_type = "application/json"

    def __init__(self, content: str, patience_seconds: float, on_end: Callable[[], None]) -> None:
        super().__init__(content)
        self._patience_seconds, self._on_end = patience_seconds, on_end

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            with suppress(TimeoutError):  # the server closes a connection with half an answer
                await self._send(send)
        finally:
            self._on_end()

    async def _send(self, send: Send) -> None:
        pace = _Pace(self._patience_seconds)
        async with asyncio.timeout_at(pace.deadline) as timeout:
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            for start in range(0, len(self.body), _ANSWER_CHUNK):
                end = start + _ANSWER_CHUNK
                chunk, more = self.body[start:end], end < len(self.body)
                await send({"type": "http.response.body", "body": chunk, "more_body": more})
                timeout.reschedule(pace.advance(len(chunk)))


class _Pace:
    """A deadline that each byte puts off a little, so that a trickle runs out like a silence."""

    def __init__(self, patience_seconds: float) -> None:
        self._patience_seconds, self._now = patience_seconds, asyncio.get_running_loop().time
        self.deadline = self._now() + patience_seconds

    def advance(self, size: int) -> float:
        earned = self.deadline + size / _LEAST_BYTES_A_SECOND
        self.deadline = min(earned, self._now() + self._patience_seconds)
        return self.deadline


def _busy(cause: str, headers: dict[str, str] | None = None) -> HTTPException:
    return HTTPException(503, f"{cause} Try again shortly.", {"Retry-After": "1"} | (headers or {}))

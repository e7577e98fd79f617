"""A thread that labels together whatever is waiting for it."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

# In words. A batch of this size takes a CPU about a quarter of a second.
BATCH_SIZE = 1000
_LONGEST_GAP_SECONDS = 0.01


@dataclass(eq=False)
class _Job:
    parts: Sequence[Any]
    future: Future[list[Any]] = field(default_factory=Future)
    results: list[Any] = field(default_factory=list)
    taken: int = 0


class Batcher:
    """Jobs take turns to put a part into each batch, so a long one holds up no short one.

    What arrives during one batch makes up the next, so a lone job waits for nothing. Only after
    answering several jobs does it wait, briefly, for their senders' next ones.

    Args:
        label: from a batch of parts to their results.
        size_of: a part's share of `BATCH_SIZE`.
        on_batch: is told how many parts each batch has.
    """

    def __init__(
        self,
        label: Callable[[list[Any]], list[Any]],
        size_of: Callable[[Any], int],
        on_batch: Callable[[int], object] = lambda _: None,
    ) -> None:
        self._label, self._size_of, self._on_batch = label, size_of, on_batch
        self._jobs: deque[_Job] = deque()
        self._changed = threading.Condition()
        self._stopping = False
        self._thread = threading.Thread(target=self._work, name="labeller", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Returns once every job that was submitted has ended."""
        with self._changed:
            self._stopping = True
            self._changed.notify()
        self._thread.join()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def submit(self, parts: Sequence[Any]) -> Future[list[Any]]:
        """The results, in order. Cancelling the future drops the parts that are still waiting."""
        job = _Job(parts)
        if not parts:
            job.future.set_result([])
            return job.future
        with self._changed:
            self._jobs.append(job)
            self._changed.notify()
        return job.future

    def _work(self) -> None:
        answered = 0
        while True:
            with self._changed:
                self._gather(answered if answered > 1 else 0)
                self._changed.wait_for(lambda: self._jobs or self._stopping)
                if not self._jobs:
                    return
                batch = self._next_batch()
            if batch:
                self._on_batch(len(batch))
                self._run(batch)
            answered = len({job for job, _ in batch if job.future.done()})

    def _gather(self, expected: int) -> None:
        """Without this, busy clients fall into two groups that take turns, in half-size batches."""
        enough = len(self._jobs) + expected
        while len(self._jobs) < enough and not self._fills_a_batch():
            if not self._changed.wait(_LONGEST_GAP_SECONDS):
                return

    def _fills_a_batch(self) -> bool:
        parts = (
            part for job in self._jobs for part in job.parts[job.taken : job.taken + BATCH_SIZE]
        )
        return any(total >= BATCH_SIZE for total in accumulate(map(self._size_of, parts)))

    def _next_batch(self) -> list[tuple[_Job, Any]]:
        batch, size = [], 0
        while self._jobs and size < BATCH_SIZE:
            job = self._jobs.popleft()
            if not job.future.done():
                batch.append((job, part := job.parts[job.taken]))
                size += max(1, self._size_of(part))
                job.taken += 1
                if job.taken < len(job.parts):
                    self._jobs.append(job)
        return batch

    def _run(self, batch: list[tuple[_Job, Any]]) -> None:
        jobs = list(dict.fromkeys(job for job, _ in batch))
        try:
            results = self._label([part for _, part in batch])
        except Exception as error:
            for job in jobs:  # one job's fault must not fail the others
                if len(jobs) > 1:
                    self._run([pair for pair in batch if pair[0] is job])
                else:
                    with suppress(InvalidStateError):
                        job.future.set_exception(error)
            return
        for (job, _), result in zip(batch, results, strict=True):
            job.results.append(result)
        for job in (job for job in jobs if len(job.results) == len(job.parts)):
            with suppress(InvalidStateError):  # it was cancelled meanwhile
                job.future.set_result(job.results)

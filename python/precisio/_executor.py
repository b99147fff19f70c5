"""Runs the core's jobs on a concurrent.futures executor."""

import math
import time
from concurrent.futures import CancelledError, Executor, Future, wait
from dataclasses import dataclass

from . import _core
from ._progress import Progress

_POLL_SECONDS = 0.1


@dataclass
class _Watch:
    """Follows and stops a job in a thread. Another process gets a copy, which does neither."""

    fraction: float = 0.0
    stopped: bool = False

    def __call__(self, stage: str, fraction: float, seconds_left: float) -> None:
        if self.stopped:
            raise CancelledError
        self.fraction = fraction


def run_job(job: bytes, watch: _Watch) -> bytes:
    """The output depends on the bytes alone, so an executor may run a job again anywhere."""
    return _core.run_job(job, watch)


def execute(executor: Executor, progress: Progress | None, jobs: list[memoryview]) -> None:
    """Replaces each job by its output."""
    start = time.monotonic()
    pending: dict[Future[bytes], tuple[memoryview, _Watch]] = {}
    try:
        for job in jobs:
            watch = _Watch()
            pending[executor.submit(run_job, bytes(job), watch)] = job, watch
        while pending:
            wait(pending, _POLL_SECONDS, "FIRST_COMPLETED")
            # wait() never reports a future that was cancelled by its executor's shutdown.
            for future in [f for f in pending if f.done()]:
                pending.pop(future)[0][:] = future.result()
            if progress is not None:
                done = 1 - sum(1 - w.fraction for _, w in pending.values()) / len(jobs)
                left = (time.monotonic() - start) * (1 - done) / done if done > 0 else math.nan
                progress("running on the executor", done, left)
    finally:
        for future, (_, watch) in pending.items():
            watch.stopped = True
            future.cancel()

"""Runs the core's jobs on a concurrent.futures executor."""

import math
import time
import warnings
from concurrent.futures import CancelledError, Executor, Future, wait
from dataclasses import dataclass

import numpy as np

from . import _core
from ._progress import Progress

_POLL_SECONDS = 0.1

_Packed = tuple[int, bytes, bytes]
"""A job's number of words, a bit for each, and the words that are not zero."""


def _pack(job: bytes | memoryview) -> _Packed:
    """Most of a large job is the room for its draws, whose pairs are mostly no edges."""
    words = np.frombuffer(job, np.uint32)
    kept = words != 0
    return len(words), np.packbits(kept).tobytes(), words[kept].tobytes()


def _unpack(packed: _Packed) -> bytes:
    count, bits, content = packed
    words = np.zeros(count, np.uint32)
    kept = np.unpackbits(np.frombuffer(bits, np.uint8), count=count).view(np.bool_)
    words[kept] = np.frombuffer(content, np.uint32)
    return words.tobytes()


@dataclass
class _Watch:
    """Follows and stops a job in a thread. Another process gets a copy, which does neither."""

    fraction: float = 0.0
    stopped: bool = False

    def __call__(self, stage: str, fraction: float, seconds_left: float) -> None:
        if self.stopped:
            raise CancelledError
        self.fraction = fraction


def run_job(job: _Packed, watch: _Watch) -> _Packed:
    """The output depends on the bytes alone, so an executor may run a job again anywhere."""
    return _pack(_core.run_job(_unpack(job), watch))


def execute(executor: Executor, progress: Progress | None, jobs: list[memoryview]) -> None:
    """Replaces each job by its output."""
    start = time.monotonic()
    pending: dict[Future[_Packed], tuple[memoryview, _Watch]] = {}
    try:
        with warnings.catch_warnings():
            # Dask advises scattering large arguments, but could then not repeat a lost job.
            warnings.filterwarnings("ignore", "Sending large graph")
            for job in jobs:
                watch = _Watch()
                pending[executor.submit(run_job, _pack(job), watch)] = job, watch
        while pending:
            wait(pending, _POLL_SECONDS, "FIRST_COMPLETED")
            # wait() never reports a future that was cancelled by its executor's shutdown.
            for future in [f for f in pending if f.done()]:
                pending.pop(future)[0][:] = _unpack(future.result())
            if progress is not None:
                done = 1 - sum(1 - w.fraction for _, w in pending.values()) / len(jobs)
                left = (time.monotonic() - start) * (1 - done) / done if done > 0 else math.nan
                progress("running on the executor", done, left)
    finally:
        for future, (_, watch) in pending.items():
            watch.stopped = True
            future.cancel()

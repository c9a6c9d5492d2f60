"""Threads for the graph builders: as many as BLAS may use, so that one limit governs both."""

import logging
import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, nullcontext
from numbers import Integral
from typing import TypeVar

from jointgraph.errors import InputError

log = logging.getLogger(__name__)

Part = TypeVar("Part")
Result = TypeVar("Result")

_MIN_PARALLEL_PARTS = 8
_SECONDS_BETWEEN_REPORTS = 5


def limit_threads(n_jobs: int | None) -> AbstractContextManager:
    """Return a context that uses n_jobs threads: -1 is every core, and None changes nothing."""
    if n_jobs is None:
        return nullcontext()
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise InputError(
            f"n_jobs must be a number of threads, -1 for every core, or None, not {n_jobs!r}."
        )
    from threadpoolctl import threadpool_limits

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    cores = cores or 1
    return threadpool_limits(int(min(n_jobs, cores) if n_jobs > 0 else max(1, cores + 1 + n_jobs)))


def thread_count() -> int:
    """Return the threads that BLAS may use, as set by `limit_threads` or OMP_NUM_THREADS."""
    from threadpoolctl import threadpool_info

    counts = [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]
    return min(counts, default=1)


def in_parallel(work: Callable[[Part], Result], parts: Sequence[Part], task: str) -> list[Result]:
    """Return work(part) for each part in order, and log the progress of a long task.

    An error, or Ctrl-C, cancels the parts that have not started.
    """
    workers = thread_count() if len(parts) >= _MIN_PARALLEL_PARTS else 1
    with ExitStack() as stack:
        results: Iterator[Result] = map(work, parts)
        if workers > 1:
            stack.enter_context(limit_threads(1))
            pool = ThreadPoolExecutor(workers)
            stack.callback(pool.shutdown, cancel_futures=True)
            results = pool.map(work, parts)
        reported = time.monotonic()
        done = []
        for result in results:
            done.append(result)
            if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                log.info("%s: %d%%", task, 100 * len(done) // len(parts))
                reported = time.monotonic()
    return done

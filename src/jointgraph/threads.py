"""Threads: as many as BLAS may use unless `limit_threads` says otherwise, so one limit governs all.

BLAS has one limit for the whole process, while calls in several threads come and go in any order.
So BLAS gets the least limit that anyone holds, and its own back when the last one lets go.
"""

import logging
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from functools import lru_cache
from numbers import Integral
from threading import Event, Lock
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from jointgraph.errors import InputError

log = logging.getLogger("jointgraph.graphs")  # the long tasks are searches and solves

Part = TypeVar("Part")
Result = TypeVar("Result")

_SECONDS_BETWEEN_REPORTS = 5

_threads: ContextVar[int | None] = ContextVar("threads", default=None)
_cancellations: ContextVar[tuple[Event, ...]] = ContextVar("cancellations", default=())
_blas_lock = Lock()
_blas_limits: list[int] = []
_blas_originals: dict[str, int] = {}


@contextmanager
def limit_threads(n_jobs: int | None) -> Iterator[None]:
    """Use n_jobs threads: -1 is every core, and None changes nothing."""
    if n_jobs is None:
        yield
        return
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise InputError(
            f"n_jobs must be a number of threads, -1 for every core, or None, not {n_jobs!r}."
        )
    cores = _cores()
    count = int(min(n_jobs, cores) if n_jobs > 0 else max(1, cores + 1 + n_jobs))
    with _allow(count, libraries=count):
        yield


@contextmanager
def serial_blas() -> Iterator[None]:
    """Leave the threads to `in_parallel`. BLAS rounds differently on each number of threads."""
    with _allow(thread_count(), libraries=1):
        yield


def thread_count() -> int:
    """Return the threads that the caller may use, as set by `limit_threads` or OMP_NUM_THREADS."""
    if count := _threads.get():
        return count
    with _blas_lock:
        counts = [_blas_originals.get(pool.filepath, pool.num_threads) for pool in _pools("blas")]
    return min(counts or [_cores(), *_limits_in_environment()])


def in_parallel(
    work: Callable[[Part], Result], parts: Sequence[Part], task: str | None
) -> list[Result]:
    """Return work(part) for each part in order, and log the progress of a long, named task.

    Calls may nest: the parts share out the threads. Each part has one thread of BLAS, so results
    do not depend on the number of threads. An error, or Ctrl-C, cancels the parts that have not
    started, those of nested calls included.
    """
    threads = thread_count()
    workers = max(1, min(threads, len(parts)))
    cancelled = Event()
    cancellations = (*_cancellations.get(), cancelled)

    def checked(part: Part) -> Result:
        if any(event.is_set() for event in cancellations):
            raise CancelledError
        return work(part)

    def in_worker(part: Part) -> Result:
        _cancellations.set(cancellations)
        with _allow(threads // workers, libraries=1):
            return checked(part)

    with ExitStack() as stack:
        stack.enter_context(serial_blas())
        results: Iterator[Result] = map(checked, parts)
        if workers > 1:
            pool, context = ThreadPoolExecutor(workers), copy_context()
            stack.callback(pool.shutdown, cancel_futures=True)
            stack.callback(cancelled.set)
            results = pool.map(lambda part: context.copy().run(in_worker, part), parts)
        reported = time.monotonic()
        done = []
        for result in results:
            done.append(result)
            if task and time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                log.info("%s: %d%%", task, 100 * len(done) // len(parts))
                reported = time.monotonic()
    return done


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _limits_in_environment() -> list[int]:
    """These stand in for a BLAS that threadpoolctl cannot see, such as Apple's Accelerate."""
    names = "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"
    values = [os.environ.get(name, "").split(",")[0].strip() for name in names]  # "4,2" nests
    return [int(value) for value in values if value.isdecimal() and int(value)]


@contextmanager
def _allow(threads: int, libraries: int) -> Iterator[None]:
    """Give `in_parallel` some threads, and BLAS and OpenMP some."""
    # Torch sets OpenMP's limit at its first call in each thread, so that call comes before ours.
    getattr(sys.modules.get("torch"), "get_num_threads", int)()
    with ExitStack() as stack:
        stack.callback(_threads.reset, _threads.set(threads))
        _change_blas_limits(_blas_limits.append, libraries)
        stack.callback(_change_blas_limits, _blas_limits.remove, libraries)
        for pool in _pools("openmp"):  # its limit is each thread's own
            stack.callback(pool.set_num_threads, pool.num_threads)
            pool.set_num_threads(libraries)
        yield


def _change_blas_limits(change: Callable[[int], None], limit: int) -> None:
    with _blas_lock:
        change(limit)
        for pool in _pools("blas"):
            if getattr(pool, "threading_layer", None) == "openmp":
                continue  # it follows OpenMP's limit, which `_allow` sets
            original = _blas_originals.setdefault(pool.filepath, pool.num_threads)
            if (wanted := min(_blas_limits, default=original)) != pool.num_threads:
                pool.set_num_threads(wanted)
        if not _blas_limits:
            _blas_originals.clear()


def _pools(api: str) -> list[Any]:
    return [pool for pool in _loaded_pools(len(sys.modules)) if pool.user_api == api]


@lru_cache(maxsize=1)
def _loaded_pools(n_modules: int) -> list[Any]:
    """The search takes milliseconds, and only an import can change what it finds."""
    return list(ThreadpoolController().lib_controllers)

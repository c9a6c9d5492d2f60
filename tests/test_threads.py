import logging
import os
import subprocess
import sys
import threading
import time

import numpy  # noqa: F401  # it brings the BLAS
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from jointgraph import threads
from jointgraph.threads import in_parallel, limit_threads, thread_count


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_n_jobs_sets_the_workers_and_is_undone(n_jobs):
    def work(part):
        time.sleep(0.002)
        return part, threading.get_ident()

    before = thread_count()
    with limit_threads(n_jobs):
        parts, workers = zip(*in_parallel(work, range(20), "Working"), strict=True)
    assert parts == tuple(range(20))
    assert len(set(workers)) <= min(n_jobs, os.cpu_count())
    assert thread_count() == before


def test_an_interrupt_cancels_the_waiting_parts():
    started = []

    def work(part):
        started.append(part)
        if part == 2:
            raise KeyboardInterrupt
        time.sleep(0.005)

    running = threading.active_count()
    with limit_threads(2), pytest.raises(KeyboardInterrupt):
        in_parallel(work, range(1000), "Working")
    assert len(started) < 500 and threading.active_count() == running


def blas_threads():
    """Leave out a BLAS that follows OpenMP, whose limit is each thread's own."""
    pools = [pool for pool in threadpool_info() if pool.get("threading_layer") != "openmp"]
    return {pool["num_threads"] for pool in pools if pool["user_api"] == "blas"}


@pytest.mark.parametrize(
    ("openmp", "accelerate", "expected"),
    [("", "", 8), ("1", "", 1), ("", "3", 3), ("4,2", "6", 4), ("64", "", 8), ("0", "many", 8)],
)
def test_with_no_blas_in_sight_all_cores_work_up_to_the_environments_limit(
    monkeypatch, openmp, accelerate, expected
):
    monkeypatch.setattr(threads, "_loaded_pools", lambda _: [])
    monkeypatch.delattr(os, "sched_getaffinity", raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 8)
    monkeypatch.setenv("OMP_NUM_THREADS", openmp)
    monkeypatch.setenv("VECLIB_MAXIMUM_THREADS", accelerate)
    assert thread_count() == expected


def test_limits_that_overlap_in_two_threads_are_both_undone():
    entered, may_leave = threading.Event(), threading.Event()

    def second():
        with limit_threads(1):
            entered.set()
            may_leave.wait()

    other = threading.Thread(target=second, daemon=True)
    with threadpool_limits(2):
        before = blas_threads()
        with limit_threads(1):
            other.start()
            entered.wait()
        meanwhile = blas_threads(), thread_count()
        may_leave.set()
        other.join()
        assert meanwhile == ({1}, min(before))
        assert blas_threads() == before


def test_two_long_parts_run_side_by_side_and_nested_calls_add_no_threads():
    with limit_threads(2):
        meeting = threading.Barrier(thread_count(), timeout=20)

        def work(_):
            meeting.wait()
            inner = in_parallel(lambda _: threading.get_ident(), range(9), "Inner")
            return set(inner) == {threading.get_ident()}, blas_threads()

        assert in_parallel(work, range(2), "Outer") == [(True, {1})] * 2


def test_an_error_cancels_the_nested_parts_of_other_workers():
    started = []

    def inner(part):
        started.append(part)
        time.sleep(0.005)

    def work(part):
        if part == 0:
            time.sleep(0.02)
            raise ValueError
        in_parallel(inner, range(1000), "Inner")

    with limit_threads(2), pytest.raises(ValueError):
        in_parallel(work, range(2), "Outer")
    assert len(started) < 500


def test_a_long_task_logs_its_progress(monkeypatch, caplog):
    monkeypatch.setattr(threads, "_SECONDS_BETWEEN_REPORTS", -1)
    with caplog.at_level(logging.INFO):
        in_parallel(str, range(4), "Working")
    assert caplog.messages == [f"Working: {share}%" for share in (25, 50, 75, 100)]


def test_the_solver_loads_no_heavy_package():
    code = "import sys, jointgraph.graphs.log_degree; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sklearn", "scipy.linalg", "torch"} & set(loaded)


def test_torchs_own_setting_gives_no_worker_more_threads():
    code = (
        "import torch; from jointgraph.threads import in_parallel, limit_threads\n"
        "torch.set_num_threads(2)\n"
        "with limit_threads(2):\n"
        "    print(in_parallel(lambda _: torch.get_num_threads(), range(2), None))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[1, 1]"

import logging
import os
import subprocess
import sys
import threading
import time

import pytest

from jointgraph.graphs import threads
from jointgraph.graphs.threads import in_parallel, limit_threads, thread_count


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


def test_a_long_task_logs_its_progress(monkeypatch, caplog):
    monkeypatch.setattr(threads, "_SECONDS_BETWEEN_REPORTS", -1)
    with caplog.at_level(logging.INFO):
        in_parallel(str, range(4), "Working")
    assert caplog.messages == [f"Working: {share}%" for share in (25, 50, 75, 100)]


def test_the_solver_loads_no_heavy_package():
    code = "import sys, jointgraph.graphs.log_degree; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sklearn", "faiss", "scipy.linalg", "torch"} & set(loaded)

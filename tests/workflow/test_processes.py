"""No process of a study outlives its job, however the job or the study ends."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

pytestmark = pytest.mark.slow

METHOD = """
import multiprocessing, os, pathlib, subprocess, time
import joblib, numpy

def graph(X):
    ending = pathlib.Path("ending").read_text()
    if ending == "return":
        joblib.Parallel(2)(joblib.delayed(abs)(i) for i in range(4))
    subprocess.Popen(["sh", "-c", "trap '' INT TERM HUP; sleep 600"])
    multiprocessing.get_context("fork").Process(target=time.sleep, args=[600]).start()
    pathlib.Path("started").write_text(str(os.getpid()))
    if ending == "raise":
        raise KeyError("the cause")
    if ending == "die":
        os.kill(os.getpid(), 9)
    if ending == "wait":
        time.sleep(600)
    return 1 - numpy.eye(len(X))
"""


def processes(project):
    """Return the live processes whose working folder is the project's."""
    found = psutil.process_iter(["cwd", "status"])
    return [
        process
        for process in found
        if process.info["cwd"] == str(project.folder) and process.info["status"] != "zombie"
    ]


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def as_from_a_terminal():
    os.setsid()
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests themselves may run under nohup


@contextmanager
def running(project, ending, *arguments, preload=True, before=()):
    """Start a study whose one method has children, and check that none is left afterwards."""
    (project.folder / "mine.py").write_text(METHOD)
    (project.folder / "ending").write_text(ending)
    (project.folder / "started").unlink(missing_ok=True)
    project.configure("{methods: [mine], catalog: {methods: {mine: {function: 'mine:graph'}}}}")
    project.config |= {"preload": preload, "classifiers": ["ls"]}
    command = [*before, *project.command(*arguments, "--until", "build_graph")]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    study = subprocess.Popen(command, cwd=project.folder, preexec_fn=as_from_a_terminal, **pipes)
    try:
        wait_until((project.folder / "started").exists)
        yield study
        wait_until(lambda: not processes(project), seconds=30)
    finally:
        for process in processes(project):
            with suppress(psutil.NoSuchProcess):
                process.kill()


@pytest.mark.parametrize("preload", [True, False])
def test_a_jobs_children_end_with_it(project, preload):
    for ending, said in ("raise", "the cause"), ("die", "The job was killed"), ("return", "done"):
        with running(project, ending, preload=preload) as study:
            output = study.communicate(timeout=30)[0]
            assert said in output and "leaked" not in output
            assert (study.returncode == 0) == (ending == "return")
    assert not list(Path("/dev/shm").glob(f"sem.loky-{(project.folder / 'started').read_text()}-*"))


@pytest.mark.parametrize(("number", "preload"), [(signal.SIGINT, True), (signal.SIGKILL, False)])
def test_a_jobs_children_end_with_the_study(project, number, preload):
    with running(project, "wait", preload=preload) as study:
        os.killpg(study.pid, number)
        study.communicate(timeout=30)


def test_a_signal_to_the_brief_command_alone_stops_the_study_which_then_goes_on(project):
    for number in signal.SIGTERM, signal.SIGHUP, signal.SIGKILL:
        with running(project, "wait", "--brief") as study:
            study.send_signal(number)
            output = study.communicate(timeout=30)[0]
            if number != signal.SIGKILL:
                assert output.endswith("Interrupted. The same command goes on from here.\n")
                assert study.returncode == 128 + number
    with running(project, "return", "--brief") as study:
        study.communicate(timeout=30)
        assert study.returncode == 0


def test_a_brief_study_survives_a_hangup_under_nohup_and_pauses_on_ctrl_z(project):
    with running(project, "wait", "--brief", before=["nohup"]) as study:
        (snakemake,) = (p for p in psutil.Process(study.pid).children() if "-m" in p.cmdline())
        study.send_signal(signal.SIGHUP)
        study.send_signal(signal.SIGTSTP)
        both = snakemake, psutil.Process(study.pid)
        wait_until(lambda: all(process.status() == "stopped" for process in both), seconds=30)
        study.send_signal(signal.SIGCONT)
        wait_until(lambda: snakemake.status() != "stopped", seconds=30)
        time.sleep(1)  # Python misses a signal that comes just as it goes back to a blocked read
        study.terminate()
        study.communicate(timeout=30)
        assert study.returncode == 128 + signal.SIGTERM


def test_a_job_that_is_not_preloaded_ends_as_any_python_program(project):
    (project.folder / "mine.py").write_text(
        "import atexit, numpy\nLOG = open('mine.log', 'w')\natexit.register(LOG.write, 'b')\n"
        "def graph(X):\n    LOG.write('a')\n    return 1 - numpy.eye(len(X))\n"
    )
    project.configure("{methods: [mine], catalog: {methods: {mine: {function: 'mine:graph'}}}}")
    project.configure("{preload: false, classifiers: [ls]}").run("--until", "build_graph")
    assert (project.folder / "mine.log").read_text() == "ab"

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

pytestmark = pytest.mark.slow

LIGHT = "classifiers: [ls]"
TARGET = "results/tiny/scores.csv"


@pytest.fixture(scope="module")
def undisturbed(new_project):
    return new_project().configure(LIGHT).scores()


def start_until(project, pattern, *arguments, stderr=subprocess.DEVNULL):
    """Start the study, and return its process once a file like `pattern` exists."""
    process = subprocess.Popen(
        project.command(TARGET, *arguments),
        cwd=project.folder,
        start_new_session=True,
        stderr=stderr,
    )
    while not any(project.results.glob(pattern)):
        assert process.poll() is None, f"the run ended before {pattern}"
        time.sleep(0.005)
    return process


def test_after_each_sigkill_the_same_command_goes_on(project, undisturbed):
    project.configure(LIGHT)
    for pattern in (
        "data/*/labels.npz",
        "logs/runs/**/joint/alternated/*",
        "runs/**/selected.json",
    ):
        process = start_until(project, pattern)
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    assert project.scores() == undisturbed


def test_a_live_runs_lock_is_respected(project):
    process = start_until(project.configure(LIGHT), "data/*/labels.npz")
    os.killpg(process.pid, signal.SIGSTOP)
    try:
        assert "cannot be locked" in project.run(TARGET, fails=True)
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def test_another_workflows_lock_stays(project):
    process = start_until(project.configure(LIGHT), "data/*/labels.npz")
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    (theirs := project.folder / ".snakemake/locks/7.output.lock").write_text("their/file\n")
    project.run("--dry-run")
    assert [*theirs.parent.iterdir()] == [theirs]


@pytest.mark.parametrize("free_kb", [40, 120])
def test_after_a_full_disk_the_same_command_goes_on(project, undisturbed, free_kb):
    def mount(options):
        return subprocess.run(
            ["mount", "-t", "tmpfs", "-o", options, "tmpfs", project.folder], capture_output=True
        )

    if mount(f"size={free_kb}k").returncode:
        pytest.skip("mounting a tmpfs needs root on Linux")
    try:
        output = project.configure(LIGHT).run(TARGET, fails=True)
        assert "disk is full" in output or "No space left" in output
        mount("remount,size=50m").check_returncode()
        assert project.scores() == undisturbed
    finally:
        subprocess.run(["umount", "--lazy", project.folder], check=True)


def test_a_failed_jobs_cause_is_on_the_terminal(project):
    (project.folder / "mine.py").write_text("def graph(X):\n    raise KeyError('the cause')\n")
    project.configure("{methods: [mine], catalog: {methods: {mine: {function: 'mine:graph'}}}}")
    first, second = project.run("--brief", fails=True).splitlines()[-2:]
    assert first.startswith("Error: KeyError: 'the cause'")
    assert first.endswith("(method mine)")
    assert "logs/graphs/synthetic/raw/mine" in second


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_ends_the_running_job(project, number):
    (project.folder / "mine.py").write_text(
        "import os, pathlib, time\n"
        "def graph(X):\n"
        "    pathlib.Path(f'results/tiny/{os.getpid()}.pid').touch()\n"
        "    time.sleep(600)\n"
    )
    project.configure("{methods: [mine], catalog: {methods: {mine: {function: 'mine:graph'}}}}")
    project.configure("figures: []")
    process = start_until(project, "*.pid", "--brief", stderr=subprocess.PIPE)
    job = psutil.Process(int(next(project.results.glob("*.pid")).stem))
    server = job.parent()
    assert "jointgraph.study.running.preload" in server.cmdline()
    os.killpg(process.pid, number)
    output = process.communicate(timeout=60)[1].decode()
    if number == signal.SIGINT:
        lines = [line for line in output.splitlines() if not line.endswith("jobs done")]
        assert lines == ["Interrupted. The same command goes on from here."]
        assert process.returncode == 130
    _, left = psutil.wait_procs([job, server], timeout=3)
    assert all(p.status() == psutil.STATUS_ZOMBIE for p in left)


def test_a_job_that_is_killed_fails_with_a_message(project):
    (project.folder / "mine.py").write_text("import os\ndef graph(X): os.kill(os.getpid(), 9)\n")
    project.configure("{methods: [mine], catalog: {methods: {mine: {function: 'mine:graph'}}}}")
    assert "The job was killed" in project.run("--brief", TARGET, fails=True)


def test_a_config_mistake_is_one_line_and_starts_no_job(project):
    output = project.run("--config", "sedes=[1]", fails=True)
    assert "Error in the config: Unknown key 'sedes'. Did you mean 'seeds'?" in output
    assert "Traceback" not in output
    assert not project.results.exists()


def test_the_scheduler_starts_no_timers(project, root):
    without_timers = (
        "import threading; from snakemake.cli import main; threading.Timer = None; main()"
    )
    arguments = ["results/tiny/data/synthetic/labels.npz", "--cores=1", f"-s={root}/Snakefile"]
    arguments += ["--configfile", root / "tests/system/tiny.yaml"]
    subprocess.run(
        [sys.executable, "-c", without_timers, *arguments], cwd=project.folder, check=True
    )

"""Run Snakemake, and show only progress, failures and the outcome."""

import os
import re
import signal
import subprocess
import sys
from collections import deque
from contextlib import suppress
from pathlib import Path

from tqdm import tqdm

from jointgraph.study.running.outcome import outcome
from jointgraph.study.running.process_group import guarded, lead_group

RESULTS = "The results go to "
"""Starts the line by which the workflow names its folder."""


def run_briefly(arguments: list[str]) -> int:
    """Return Snakemake's exit status. Its whole output stays in .snakemake/log/."""
    command = [sys.executable, "-m", "snakemake", *arguments]
    folder, failures, latest = None, set[str](), deque[str](maxlen=20)
    with (
        guarded() as guard,
        subprocess.Popen(
            command, stderr=subprocess.PIPE, errors="replace", preexec_fn=lambda: lead_group(guard)
        ) as snakemake,
        tqdm(unit="job", leave=False, disable=None, delay=1) as bar,
    ):
        interrupts, in_failure = _pass_signals_on(snakemake.pid), False
        for line in map(str.rstrip, snakemake.stderr or ()):
            latest.append(line)
            in_failure = line.startswith("Error: ") or (in_failure and line.startswith("  "))
            if interrupts:
                continue
            if in_failure or (failures and re.match(r" +log: .*check log file", line)):
                if line not in failures:
                    bar.write(line, file=sys.stderr)
                failures.add(line)
            elif line.startswith("Warning: "):
                bar.write(line, file=sys.stderr)
            elif line.startswith(RESULTS):
                folder = Path(line.removeprefix(RESULTS))
            elif steps := re.match(r"(\d+) of (\d+) steps", line):
                done, bar.total = map(int, steps.groups())
                bar.update(done - bar.n)
                if bar.disable and 10 * done // bar.total > 10 * (done - 1) // bar.total:
                    print(f"{done} of {bar.total} jobs done", file=sys.stderr)
    if interrupts:
        print("Interrupted. The same command goes on from here.", file=sys.stderr)
        return 128 + interrupts[0]
    if snakemake.returncode and not failures:
        print("\n".join(latest), file=sys.stderr)
    if snakemake.returncode == 0 and folder and _renews_the_report(arguments):
        print(*outcome(folder), sep="\n\n")
    return snakemake.returncode


def _renews_the_report(arguments: list[str]) -> bool:
    """Other targets may leave the summary of an earlier config in the folder."""
    from snakemake.cli import get_argument_parser  # slow to import

    asked, _ = get_argument_parser().parse_known_args(arguments)
    is_partial = asked.dryrun or asked.until or asked.omit_from or asked.unlock
    return not is_partial and bool({*(asked.targets or ["all"])} & {"all", "page", "publish"})


def _pass_signals_on(group: int) -> list[int]:
    """Turn each request to stop into Ctrl-C for Snakemake, and return the list that records them.

    On Ctrl-C it ends its jobs, a cluster's too, and tidies up. On SIGTERM it would wait for them.
    """
    received: list[int] = []

    def send(number: int) -> None:
        with suppress(ProcessLookupError):
            os.killpg(group, number)

    def stop(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1 or number == signal.SIGINT:  # another cuts the tidying short
            send(signal.SIGINT)

    def pause(*_: object) -> None:
        send(signal.SIGSTOP)
        os.kill(os.getpid(), signal.SIGSTOP)
        send(signal.SIGCONT)

    for number in signal.SIGINT, signal.SIGTERM, signal.SIGQUIT:
        signal.signal(number, stop)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        signal.signal(signal.SIGHUP, stop)
    signal.signal(signal.SIGTSTP, pause)
    return received

"""Run Snakemake, and show only progress, failures and the outcome."""

import re
import signal
import subprocess
import sys
from collections import deque
from pathlib import Path

from tqdm import tqdm

RESULTS = "The results go to "
"""Starts the line by which the workflow names its folder."""


def run_briefly(command: list[str]) -> int:
    """Return Snakemake's exit status. Its whole output stays in .snakemake/log/."""
    interrupts: list[int] = []
    # Ctrl-C reaches Snakemake too, which ends its jobs and tidies up while this reads on.
    signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    folder, failures, latest = None, set[str](), deque[str](maxlen=20)
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace") as snakemake,
        tqdm(unit="job", leave=False, disable=None, delay=1) as bar,
    ):
        in_failure = False
        for line in map(str.rstrip, snakemake.stderr or ()):
            latest.append(line)
            in_failure = line.startswith("Error: ") or (in_failure and line.startswith("  "))
            if interrupts:
                continue
            if in_failure or (failures and re.match(r" +log: .*check log file", line)):
                if line not in failures:
                    bar.write(line, file=sys.stderr)
                failures.add(line)
            elif line.startswith(RESULTS):
                folder = Path(line.removeprefix(RESULTS))
            elif steps := re.match(r"(\d+) of (\d+) steps", line):
                done, bar.total = map(int, steps.groups())
                bar.update(done - bar.n)
                if bar.disable and 10 * done // bar.total > 10 * (done - 1) // bar.total:
                    print(f"{done} of {bar.total} jobs done", file=sys.stderr)
    if interrupts:
        print("Interrupted. The same command goes on from here.", file=sys.stderr)
        return 130
    if snakemake.returncode and not failures:
        print("\n".join(latest), file=sys.stderr)
    if snakemake.returncode == 0 and folder:
        if (summary := folder / "tables/summary.md").exists():
            print(summary.read_text(encoding="utf-8"))
        if (page := folder / "report/index.html").exists():
            print(f"Open {page}")
    return snakemake.returncode

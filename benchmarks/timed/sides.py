"""Run our side and a peer's in turn, each as a process of its own."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

RELEASE, VERSION = "9a54054", "version 0.1"
Row = dict[str, Any]
# A process starts with its parent's peak of memory, so a small one goes between.
_WITH_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6)"""


class Cost(NamedTuple):
    seconds: float
    gigabytes: float | None = None
    error: float | None = None


def environment(checkout: str) -> dict[str, str]:
    return os.environ | {"PYTHONPATH": str(Path(checkout, "src").absolute())}


def python(*arguments: Any, checkout: str = "ours") -> tuple[Cost, list[str]]:
    """Return a process's cost and the lines that it prints."""
    command = [sys.executable, "-c", _WITH_PEAK, sys.executable, *map(str, arguments)]
    start = time.perf_counter()
    *lines, peak = subprocess.check_output(
        command, env=environment(checkout), text=True
    ).splitlines()
    return Cost(time.perf_counter() - start, float(peak)), lines


def script(name: str, *arguments: Any, checkout: str = "ours") -> Cost:
    """Run a script of this folder, which prints the figures of its timed part."""
    cost, lines = python(Path(__file__).with_name(name), *arguments, checkout=checkout)
    return cost._replace(**json.loads(lines[-1]))


def row(
    work: str,
    ours: Callable[[], Cost],
    beside: str = "",
    theirs: Callable[[], Cost] | None = None,
    runs: int = 3,
) -> Row:
    """Keep each side's median run. They take turns, so that a busy spell hits them alike."""
    turns = [[side() for side in (ours, theirs) if side] for _ in range(runs)]
    mine, *other = (sorted(side)[runs // 2] for side in zip(*turns, strict=True))
    return row_of(work, mine, beside, *other)


def row_of(work: str, ours: Cost, beside: str = "", theirs: Cost | None = None) -> Row:
    mine, other = (
        [each and float(f"{each:.4g}") for each in cost or ()] for cost in (ours, theirs)
    )
    return {"work": work, "ours": mine, "beside": beside, "theirs": other}

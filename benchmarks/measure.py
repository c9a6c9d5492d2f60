"""Time rivals side by side, and store the figures."""

import platform
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from jointgraph.files import write_json
from jointgraph.threads import thread_count

RESULTS = Path(__file__).resolve().parent.parent / "results" / "published" / "benchmarks"


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """Return the seconds that one call takes, and its result.

    With one thread they are CPU seconds, which other programs hardly disturb; with more, wall time.
    """
    clock = time.process_time if thread_count() == 1 else time.perf_counter
    start = clock()
    result = work()
    return clock() - start, result


def best_times(rivals: Mapping[str, Callable[[], Any]], repeats: int) -> dict[str, float]:
    """Return each rival's least time. They take turns, so that a busy spell hits them alike."""
    rounds = [{name: timed(work)[0] for name, work in rivals.items()} for _ in range(repeats)]
    return {name: min(times[name] for times in rounds) for name in rivals}


class Table:
    """Rows of figures, printed as they come and stored as NAME.json under `RESULTS`."""

    def __init__(self, name: str) -> None:
        self.path = RESULTS / f"{name}.json"
        self.rows: list[dict[str, Any]] = []

    def add(self, **row: Any) -> None:
        for key, value in row.items():
            if isinstance(value, float):
                row[key] = float(f"{value:.{12 if 'objective' in key else 4}g}")
        print(row, flush=True)
        self.rows.append(row)

    def save(self, **about: Any) -> None:
        setting = {"processor": _processor(), "threads": thread_count()}
        write_json(self.path, setting | about | {"rows": self.rows})


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    for line in info.read_text().splitlines() if info.exists() else []:
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.processor()

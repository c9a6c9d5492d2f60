"""Time `label` on 200,000 rows beside the last version that had no record, and a key in the page.

python benchmarks/record_cost.py
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from labeling_speed import keys, seconds
from measure import Table
from workloads import ROOT

from jointgraph.tables.spreadsheet import write_csv

WITHOUT_RECORD, ROWS, LABELS, REPEATS = "9a54054", 200_000, 100_000, 3


def write_table(path: Path) -> list[str]:
    """Write ids, six numbers and a category. That fits quickly, so the record's share is large."""
    rng = np.random.default_rng(0)
    truth = rng.integers(5, size=ROWS)
    columns = {f"x{n}": (rng.normal(size=ROWS) + (truth == n % 5)).round(3) for n in range(6)}
    columns |= {"id": 10**12 + np.arange(ROWS), "kind": rng.choice([*"abcd"], ROWS)}
    classes = [f"class {number}" for number in truth]
    cells = {name: [*map(str, column)] for name, column in columns.items()}
    write_csv(path, cells | {"label": classes[:LABELS] + [""] * (ROWS - LABELS)})
    return classes


def rounds(source: Path, table: Path, out: Path) -> Iterator[float]:
    """Yield the times of a first round, of the same command again, and of a round on its folder."""
    first = [str(table), "--label", "label", "--out", str(out)]
    for arguments in first, first, [str(out), "--out", f"{out}-2"]:
        command = [sys.executable, "-m", "jointgraph", "label", *arguments]
        environment = os.environ | {"PYTHONPATH": str(source)}
        yield seconds(
            partial(subprocess.run, command, env=environment, check=True, capture_output=True)
        )


def main(scratch: Path) -> None:
    figures, table = Table("record_cost"), scratch / "table.csv"
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", WITHOUT_RECORD, "src"])
    subprocess.run(["tar", "-x", "-C", scratch], input=archive, check=True)
    sources = {"with": ROOT / "src", "without": scratch / "src"}
    for source in sources.values():  # compiles the loops
        next(rounds(source, ROOT / "examples/tickets.csv", scratch / f"warm-{source.parent.name}"))
    classes = write_table(table)
    turns = [
        [[*rounds(sources[name], table, scratch / f"{name}-{turn}")] for name in sources]
        for turn in range(REPEATS)
    ]
    steps = ("the first round", "the same command again", "a round on the folder")
    for what, ours, theirs in zip(steps, *np.median(turns, axis=0).tolist(), strict=True):
        figures.add(what=what, seconds=ours, without=theirs, ratio=ours / theirs)
    times = keys(scratch / "with-0", classes)
    figures.add(what="a key", seconds=median(times), slowest=max(times))
    figures.save(against=WITHOUT_RECORD)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))

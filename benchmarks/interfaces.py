"""Time the commands as processes, on idle cores, each beside what it should beat.

python benchmarks/interfaces.py
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from measure import Table
from workloads import ROOT, planted_edges

RELEASE, REPEATS = "9a54054", 3
TICKETS = ROOT / "examples" / "tickets.csv"
RNG = np.random.default_rng(0)


class Cost(NamedTuple):
    seconds: float
    gigabytes: float


def run(*arguments: Any, source: Path = ROOT / "src") -> Cost:
    command = [sys.executable, "-m", "jointgraph", *map(str, arguments), "--quiet"]
    start, environment = time.perf_counter(), os.environ | {"PYTHONPATH": str(source)}
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return Cost(time.perf_counter() - start, used.ru_maxrss / 1e6)


def label(table: Path, *options: Any, **more: Any) -> Cost:
    with TemporaryDirectory() as out:
        return run("label", table, "--label", "label", "--out", out, *options, **more)


def saved(path: Path, columns: Any, classes: np.ndarray, labels: int) -> Path:
    known = pd.Series(classes[:labels]).map("class {}".format)
    pd.DataFrame(columns).add_prefix("x").assign(label=known).to_csv(path, index=False)
    return path


def numbers(classes: np.ndarray, width: int, apart: float) -> np.ndarray:
    centres = RNG.normal(0, apart, (classes.max() + 1, width))
    return (RNG.normal(size=(len(classes), width)) + centres[classes]).round(4)


def texts(classes: np.ndarray) -> list[str]:
    """Ten made-up words each, of which about three belong to the class."""
    words = np.array(["".join(letters) for letters in RNG.choice([*"aeioukmnprst"], (20_000, 6))])
    drawn = RNG.zipf(1.3, (len(classes), 10)) % 1000
    drawn += 1000 * (1 + classes[:, None]) * (RNG.random(drawn.shape) < 0.3)
    return [*map(" ".join, words[drawn].tolist())]


def main(scratch: Path) -> None:
    figures, release, out = Table("interfaces"), scratch / "src", scratch / "out.csv"

    def add(work: str, ours: Cost, beside: str | None = None, theirs: Cost | None = None) -> None:
        row = (
            {"its_seconds": theirs.seconds, "ratio": ours.seconds / theirs.seconds}
            if theirs
            else {}
        )
        figures.add(work=work, **ours._asdict(), beside=beside, **row)

    def beside_release(work: str, timed: Any, *arguments: Any) -> None:
        turns = [(timed(*arguments), timed(*arguments, source=release)) for _ in range(REPEATS)]
        ours, theirs = (sorted(side)[REPEATS // 2] for side in zip(*turns, strict=True))
        add(work, ours, RELEASE, theirs)

    archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE, "src"])
    subprocess.run(["tar", "-x", "-C", scratch], input=archive, check=True)
    label(TICKETS)  # these two compile the loops
    run("label", TICKETS, "--label", "label", "--out", model := scratch / "model", source=release)
    pd.read_csv(TICKETS)[:1].to_csv(one := scratch / "one.csv", index=False)
    beside_release("predict of one row", run, "predict", model, one, "--out", out)

    classes = RNG.integers(5, size=5000)
    table = saved(scratch / "numbers.csv", numbers(classes, 500, 0.1), classes, 250)
    beside_release("label, 5,000 rows of 500 numbers", label, table)
    codes = np.char.add("v", (numbers(classes, 500, 0.2) * 12).astype(int).astype(str))
    table = saved(scratch / "categories.csv", codes, classes, 250)
    add("label, 5,000 rows of 500 categories", label(table))

    classes = RNG.integers(150, size=30_000)
    columns = pd.DataFrame(numbers(classes, 64, 0.4)).assign(id=range(len(classes)))
    table, links = saved(scratch / "nodes.csv", columns, classes, 15_000), scratch / "links.csv"
    edges = pd.DataFrame(planted_edges(classes, 150_000).T, columns=["source", "target"])
    edges.to_csv(links, index=False)
    linked, alone = label(table, "--id", "xid", "--links", links), label(table, "--id", "xid")
    add("label, 30,000 linked rows, 150 classes, 15,000 labels", linked, "no links", alone)

    cells = texts(classes := RNG.integers(10, size=1_000_000))
    table = saved(scratch / "million.csv", cells, classes, 500)
    tenth = saved(scratch / "tenth.csv", cells[:100_000], classes, 500)
    smaller = run("label", tenth, "--label", "label", "--out", model := scratch / "tenth")
    add("label, a million short texts", label(table), "a tenth as many", smaller)
    add("predict of a million short texts", run("predict", model, table, "--out", out))
    figures.save()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))

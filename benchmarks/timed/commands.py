"""`jointgraph label` and `predict`, as whole processes."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from shutil import rmtree
from typing import Any

import numpy as np
import pandas as pd
from workloads import ROOT, planted_edges

from timed.sides import VERSION, Cost, Row, python, row

TICKETS = ROOT / "examples" / "tickets.csv"
RNG = np.random.default_rng(0)


def command(*arguments: Any, checkout: str = "ours") -> Cost:
    return python("-m", "jointgraph", *arguments, "--quiet", checkout=checkout)[0]


def label(table: Path, *options: Any, checkout: str = "ours") -> Cost:
    """Each checkout's last model stays in its folder `out`."""
    rmtree(out := Path(checkout, "out"), ignore_errors=True)
    return command("label", table, "--label", "label", "--out", out, *options, checkout=checkout)


def saved(columns: Any, classes: np.ndarray, labels: int, name: str = "table.csv") -> Path:
    known = pd.Series(classes[:labels]).map("class {}".format)
    pd.DataFrame(columns).add_prefix("x").assign(label=known).to_csv(name, index=False)
    return Path(name)


def numbers(classes: np.ndarray, width: int, apart: float) -> np.ndarray:
    centres = RNG.normal(0, apart, (classes.max() + 1, width))
    return (RNG.normal(size=(len(classes), width)) + centres[classes]).round(4)


def texts(classes: np.ndarray) -> list[str]:
    """Ten made-up words each, of which about three belong to the class."""
    words = np.array(["".join(letters) for letters in RNG.choice([*"aeioukmnprst"], (20_000, 6))])
    drawn = RNG.zipf(1.3, (len(classes), 10)) % 1000
    drawn += 1000 * (1 + classes[:, None]) * (RNG.random(drawn.shape) < 0.3)
    return [*map(" ".join, words[drawn].tolist())]


def beside_release(work: str, ours: Any, runs: int = 3) -> Row:
    return row(work, ours, VERSION, partial(ours, checkout="release"), runs)


def rows() -> Iterator[Row]:
    predict = partial(command, "predict", "--out", "out.csv")
    yield beside_release("`label`, the 500 tickets", partial(label, TICKETS))
    pd.read_csv(TICKETS)[:1].to_csv("one.csv", index=False)
    yield beside_release("`predict`, one row", partial(predict, "release/out", "one.csv"), 5)

    classes = RNG.integers(5, size=5000)
    table = saved(numbers(classes, 500, 0.1), classes, 250)
    yield beside_release("`label`, 5,000 rows of 500 numbers", partial(label, table))
    codes = np.char.add("v", (numbers(classes, 500, 0.2) * 12).astype(int).astype(str))
    table = saved(codes, classes, 250)
    yield row("`label`, 5,000 rows of 500 categories", partial(label, table), runs=1)

    classes = RNG.integers(5, size=200_000)
    table = saved(numbers(classes, 6, 0.5), classes, 100_000)
    yield beside_release(
        "`label`, 200,000 rows of 6 numbers, half labeled", partial(label, table), 1
    )

    classes = RNG.integers(150, size=30_000)
    columns = pd.DataFrame(numbers(classes, 64, 0.4)).assign(id=range(len(classes)))
    alone = partial(label, saved(columns, classes, 15_000), "--id", "xid")
    edges = pd.DataFrame(planted_edges(classes, 150_000).T, columns=["source", "target"])
    edges.to_csv("links.csv", index=False)
    work = "`label`, 30,000 linked rows, 150 classes, 15,000 labels"
    yield row(work, partial(alone, "--links", "links.csv"), "no links", alone, runs=1)

    cells = texts(classes := RNG.integers(10, size=1_000_000))
    table, tenth = saved(cells, classes, 500), saved(cells[:100_000], classes, 500, "tenth.csv")
    work = "a million short texts"
    yield row(
        f"`label`, {work}", partial(label, table), "a tenth as many", partial(label, tenth), 1
    )
    yield row(f"`predict`, {work}", partial(predict, "ours/out", table), runs=1)

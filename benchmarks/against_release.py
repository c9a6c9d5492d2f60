"""Time the last commit's fits side by side with the release's, in wall time on two idle cores.

    python benchmarks/against_release.py ROW [ROW ...]

The row `first` always runs, so that the others find the loops compiled. Both commits are checked
out in a temporary folder, and each run is a fresh process. A figure is the median of three runs.
For `clinc`, the release needs faiss-cpu, and `gcn` needs torch_geometric.
"""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from contextlib import chdir
from subprocess import check_output
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import workloads
from measure import Table
from workloads import ROOT

COMMITS = {"release": "d32f02a", "current": "HEAD"}
CHECKOUTS = [{"checkout": name} for name in COMMITS]
CORES, RUNS = 2, 3
Row = dict[str, Any]


def check_out(name: str) -> str:
    commit = check_output(["git", "-C", ROOT, "rev-parse", "--short", COMMITS[name]], text=True)
    check_output(["git", "clone", "--quiet", "--shared", "--no-checkout", ROOT, name])
    check_output(["git", "-C", name, "checkout", "--quiet", "--detach", commit.strip()])
    return commit.strip()


def run(checkout: str = "current", model: str = "default", threads: int = CORES) -> Row:
    limits = {f"{library}_NUM_THREADS": str(threads) for library in ("OMP", "OPENBLAS", "MKL")}
    command = [sys.executable, str(ROOT / "benchmarks/fit_once.py"), model, str(threads)]
    output = check_output(command, env=os.environ | limits | {"PYTHONPATH": f"{checkout}/src"})
    about = {"checkout": checkout, "model": model, "threads": threads}
    return about | json.loads(output.splitlines()[-1])


def compare(data: tuple[np.ndarray, ...], *sides: Row, runs: int = RUNS) -> Iterator[Row]:
    """Yield each side's median run. They take turns, so that a busy spell hits them alike.

    `data` is the features, the classes to score against, the known labels, and any edges.
    """
    arrays: Row = dict(zip(("X", "y", "known", "graph"), data, strict=False))
    np.savez("data.npz", **arrays)
    turns = [[run(**side) for side in sides or [{}]] for _ in range(runs)]
    for of_side in zip(*turns, strict=True):
        ordered = sorted(of_side, key=lambda row: row["seconds"])
        times = [round(row["seconds"], 2) for row in of_side]
        yield {"n": len(data[0])} | ordered[runs // 2] | {"runs": times}


def first() -> Iterator[Row]:
    """A checkout's first fit, which compiles, and its later ones: clusters, 1,000 × 64."""
    X, y = workloads.clusters(1000, 64)
    data = X, y, workloads.with_labels_per_class(y, 5)
    for fit, runs in ("first", 1), ("later", RUNS):
        yield from ({"fit": fit} | row for row in compare(data, *CHECKOUTS, runs=runs))


def fit() -> Iterator[Row]:
    """A default fit of 5,000 × 128, with 20 classes and 200 labels."""
    X, y = workloads.clusters(5000, 128, classes=20)
    return compare((X, y, workloads.with_labels_per_class(y, 10)), *CHECKOUTS)


def clinc() -> Iterator[Row]:
    """A default fit of CLINC150's training and test texts with MiniLM, 5 labels a class."""
    return compare(workloads.clinc150(), *CHECKOUTS)


def fashion() -> Iterator[Row]:
    """Fashion-MNIST with 5 labels a class, against graphlearning's Poisson: a run for each seed."""
    X, y = workloads.fashion_mnist()
    for seed in range(5):
        data = X, y, workloads.with_labels_per_class(y, 5, seed)
        yield from ({"seed": seed} | row for row in compare(data, {"model": "poisson"}, {}, runs=1))


def threads() -> Iterator[Row]:
    """A default fit of 20,000 × 128 with n_jobs=1, and with 2."""
    X, y = workloads.clusters(20_000, 128)
    return compare((X, y, workloads.with_labels_per_class(y, 20)), {"threads": 1}, {})


def million() -> Iterator[Row]:
    """A default fit of 100,000 × 64, and of a million, with 1% labeled."""
    for n in 100_000, 1_000_000:
        X, y = workloads.clusters(n, 64)
        yield from compare((X, y, workloads.with_few_labels(y, 0.01)))


def gcn() -> Iterator[Row]:
    """A default fit with the graph of Pubmed and of Photo, against PyTorch Geometric's GCN."""
    for name in "pubmed", "photo":
        rows = compare(workloads.network(name), {"model": "gcn"}, {})
        yield from ({"data": name} | row for row in rows)


def edges() -> Iterator[Row]:
    """As `million`, with ten given edges a row."""
    for n in 100_000, 1_000_000:
        X, y = workloads.clusters(n, 64)
        known = workloads.with_few_labels(y, 0.01)
        yield from compare((X, y, known, workloads.planted_edges(y, 10 * n)))


ROWS = {row.__name__: row for row in (first, fit, clinc, fashion, threads, million, gcn, edges)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:9}{row.__doc__}" for name, row in ROWS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("rows", nargs="+", choices=ROWS)
    chosen = dict.fromkeys(["first", *parser.parse_args().rows])
    with TemporaryDirectory() as folder, chdir(folder):
        commits = {name: check_out(name) for name in COMMITS}
        for name in chosen:
            table = Table(f"against_release_{name}")
            for figures in ROWS[name]():
                table.add(**figures)
            table.save(threads=CORES, commits=commits)

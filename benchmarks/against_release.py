"""Time the last commit's fits side by side with the release's, in wall time on two idle cores.

    python benchmarks/against_release.py ROW [ROW ...]

The row `first` always runs, so that the others find the loops compiled. Both commits are checked
out in a temporary folder, and each measurement is a fresh process. For `clinc`, the release needs
faiss-cpu, and `gcn` needs torch_geometric.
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
CORES = 2
Row = dict[str, Any]


def check_out(name: str) -> str:
    commit = check_output(["git", "-C", ROOT, "rev-parse", "--short", COMMITS[name]], text=True)
    check_output(["git", "clone", "--quiet", "--shared", "--no-checkout", ROOT, name])
    check_output(["git", "-C", name, "checkout", "--quiet", "--detach", commit.strip()])
    return commit.strip()


def measure(
    data: tuple[np.ndarray, ...],
    checkout: str = "current",
    model: str = "default",
    threads: int = CORES,
) -> Row:
    """`data` is the features, the classes to score against, the known labels, and any edges."""
    arrays: Row = dict(zip(("X", "y", "known", "graph"), data, strict=False))
    np.savez("data.npz", **arrays)
    limits = {f"{library}_NUM_THREADS": str(threads) for library in ("OMP", "OPENBLAS", "MKL")}
    command = [sys.executable, str(ROOT / "benchmarks/fit_once.py"), model, str(threads)]
    output = check_output(command, env=os.environ | limits | {"PYTHONPATH": f"{checkout}/src"})
    about = {"checkout": checkout, "model": model, "n": len(data[0]), "threads": threads}
    return about | json.loads(output.splitlines()[-1])


def first() -> Iterator[Row]:
    """A checkout's first fit, which compiles, and its second: clusters, 1,000 × 64."""
    X, y = workloads.clusters(1000, 64)
    data = X, y, workloads.with_labels_per_class(y, 5)
    return ({"fit": count} | measure(data, checkout) for checkout in COMMITS for count in (1, 2))


def fit() -> Iterator[Row]:
    """A default fit of 5,000 × 128, with 20 classes and 200 labels."""
    for seed in range(3):
        X, y = workloads.clusters(5000, 128, seed, classes=20)
        known = workloads.with_labels_per_class(y, 10, seed)
        yield from ({"seed": seed} | measure((X, y, known), checkout) for checkout in COMMITS)


def clinc() -> Iterator[Row]:
    """A default fit of CLINC150's training and test texts with MiniLM, 5 labels a class."""
    data = workloads.clinc150()
    return (measure(data, checkout) for checkout in COMMITS)


def fashion() -> Iterator[Row]:
    """A default fit of Fashion-MNIST, 5 labels a class, against graphlearning's Poisson."""
    X, y = workloads.fashion_mnist()
    for seed in range(5):
        data = X, y, workloads.with_labels_per_class(y, 5, seed)
        yield from ({"seed": seed} | measure(data, model=name) for name in ("poisson", "default"))


def threads() -> Iterator[Row]:
    """A default fit of 20,000 × 128 with n_jobs=1, and with 2."""
    X, y = workloads.clusters(20_000, 128)
    data = X, y, workloads.with_labels_per_class(y, 20)
    return (measure(data, threads=count) for count in (1, CORES))


def million() -> Iterator[Row]:
    """A default fit of 100,000 × 64, and of a million, with 1% labeled."""
    for n in 100_000, 1_000_000:
        X, y = workloads.clusters(n, 64)
        yield measure((X, y, workloads.with_few_labels(y, 0.01)))


def gcn() -> Iterator[Row]:
    """A default fit with the graph of Pubmed and of Photo, against PyTorch Geometric's GCN."""
    for name in "pubmed", "photo":
        data = workloads.network(name)
        for model in ("gcn", "default") * 3:
            yield {"data": name} | measure(data, model=model)


def edges() -> Iterator[Row]:
    """As `million`, with ten given edges a row."""
    for n in 100_000, 1_000_000:
        X, y = workloads.clusters(n, 64)
        yield measure(
            (X, y, workloads.with_few_labels(y, 0.01), workloads.planted_edges(y, 10 * n))
        )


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

"""Time the last commit side by side with the release, in wall time on two idle cores.

    python benchmarks/against_release.py ROW [ROW ...] [--trial]

The row `first` always runs, so that the others find the loops compiled.
Both are checked out in a temporary folder, and each measurement is a fresh process. The figures go
to results/published/benchmarks/against_release_ROW.json. `--trial` only shows that a row runs: it
takes tiny sizes and stores nothing. JOINTGRAPH_DATA_DIR may name a folder with the corpora.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import workloads
import yaml
from measure import Table

from jointgraph.arrays import Labels, Matrix

COMMITS = {"release": "eba8161", "current": "HEAD"}
CORES = 2
Row = dict[str, Any]


@dataclass(frozen=True)
class Bench:
    """A folder with a checkout of each commit."""

    folder: Path
    trial: bool

    def check_out(self, name: str) -> str:
        def git(place: Path, *arguments: str | Path) -> str:
            return subprocess.check_output(["git", "-C", place, *arguments], text=True).strip()

        commit = git(workloads.ROOT, "rev-parse", "--short", COMMITS[name])
        git(
            workloads.ROOT, "clone", "--quiet", "--shared", "--no-checkout", ".", self.folder / name
        )
        git(self.folder / name, "checkout", "--quiet", "--detach", commit)
        return commit

    def size(self, full: int, trial: int) -> int:
        return trial if self.trial else full

    def seeds(self, count: int) -> range:
        return range(100, 101) if self.trial else range(count)

    def python(self, checkout: str, *arguments: str | Path, threads: int = CORES) -> str:
        limits = {f"{library}_NUM_THREADS": str(threads) for library in ("OMP", "OPENBLAS", "MKL")}
        place = self.folder / checkout
        environment = os.environ | limits | {"PYTHONPATH": str(place / "src")}
        command = [sys.executable, *arguments]
        run = subprocess.run(command, cwd=place, env=environment, capture_output=True, text=True)
        if run.returncode:
            raise SystemExit(f"The {checkout} checkout failed:\n{run.stderr[-3000:]}")
        return run.stdout

    def fit(
        self,
        data: tuple[Matrix, Labels, Labels],
        checkout: str = "current",
        model: str = "default",
        threads: int = CORES,
    ) -> Row:
        """`data` is the features, the classes to score against, and the known labels."""
        X, y, known = data
        file, script = self.folder / "data.npz", Path(__file__).resolve().with_name("fit_once.py")
        np.savez(file, X=X, y=y, known=known)
        output = self.python(checkout, script, model, file, str(threads), threads=threads)
        about = {"checkout": checkout, "model": model, "n": len(X), "threads": threads}
        return about | json.loads(output.splitlines()[-1])

    def study(self, name: str, **changes: Any) -> Iterator[Row]:
        """Run the release's study in both checkouts. Each draws its own default report."""
        config = self.folder / "study.yaml"
        config.write_text(yaml.safe_dump(self._released_study(name) | changes, sort_keys=False))
        errors = []
        for checkout in COMMITS:
            started = time.perf_counter()
            self.python(
                checkout, "-m", "snakemake", f"-c{CORES}", "--configfile", config, threads=1
            )
            seconds = time.perf_counter() - started
            results = self.folder / checkout / "results" / name
            logs = "".join(log.read_text() for log in results.rglob("*.log"))
            work = [float(found) for found in re.findall(r"Worked for ([\d.]+) s", logs)]
            keys = ["dataset", "split", "seed", "method", "classifier"]
            errors.append(pd.read_csv(results / "scores.csv", index_col=keys).test_error)
            yield {
                "checkout": checkout,
                "seconds": seconds,
                "jobs": len(work),
                "work_seconds": sum(work),
                "largest_change_in_error": float((errors[-1] - errors[0]).abs().max()),
            }

    def _released_study(self, name: str) -> Row:
        def read(path: str) -> Any:
            return yaml.safe_load((self.folder / "release" / path).read_text())

        study = read("config.yaml") | (read(f"studies/{name}.yaml") if name != "quick" else {})
        del study["tables"], study["figures"]
        released = read("workflow/catalog/methods.yaml")["catalog"]
        study["catalog"] = {
            kind: {
                key: {"grid": entry["grid"]} for key, entry in entries.items() if "grid" in entry
            }
            for kind, entries in released.items()
        }
        steps = {"settings": {"steps": released["methods"]["joint"]["settings"]["steps"]}}
        study["catalog"]["datasets"] = {"synthetic": {"methods": {"joint": steps}}}
        study["data_dir"] = (folder := workloads.data_dir()) and str(folder)
        if self.trial:
            study |= {"datasets": ["synthetic"], "seeds": [100], "methods": ["knn"]}
            study |= {"classifiers": ["ls"], "tables": ["summary"], "figures": []}
        return study


def first(bench: Bench) -> Iterator[Row]:
    """A checkout's first fit, which compiles, and its second: clusters, 1,000 × 64."""
    X, y = workloads.clusters(1000, 64)
    data = X, y, workloads.with_labels_per_class(y, 5)
    return ({"fit": count} | bench.fit(data, checkout) for checkout in COMMITS for count in (1, 2))


def quick(bench: Bench) -> Iterator[Row]:
    """The quick study."""
    return bench.study("quick")


def paper(bench: Bench) -> Iterator[Row]:
    """One seed of the paper study."""
    return bench.study("paper", seeds=list(bench.seeds(1)))


def quarter(bench: Bench) -> Iterator[Row]:
    """That seed at 75% unlabeled alone, which is about a quarter of it."""
    return bench.study("paper", seeds=list(bench.seeds(1)), unlabeled=[0.75])


def fit(bench: Bench) -> Iterator[Row]:
    """A default fit of 5,000 × 128, with 20 classes and 200 labels."""
    for seed in bench.seeds(3):
        X, y = workloads.clusters(bench.size(5000, 400), 128, seed, classes=20)
        known = workloads.with_labels_per_class(y, bench.size(10, 2), seed)
        yield from ({"seed": seed} | bench.fit((X, y, known), checkout) for checkout in COMMITS)


def clinc(bench: Bench) -> Iterator[Row]:
    """A default fit of CLINC150's training and test texts with MiniLM, 5 labels a class."""
    data = workloads.clinc150(3, "valid") if bench.trial else workloads.clinc150()
    return (bench.fit(data, checkout) for checkout in COMMITS)


def fashion(bench: Bench) -> Iterator[Row]:
    """A default fit of Fashion-MNIST, 5 labels a class, against graphlearning's Poisson."""
    X, y = workloads.fashion_mnist()
    if bench.trial:
        X, y = X[:400], y[:400]
    for seed in bench.seeds(5):
        data = X, y, workloads.with_labels_per_class(y, 5, seed)
        yield from ({"seed": seed} | bench.fit(data, model=name) for name in ("poisson", "default"))


def threads(bench: Bench) -> Iterator[Row]:
    """A default fit of 20,000 × 128 with n_jobs=1, and with 2."""
    X, y = workloads.clusters(bench.size(20_000, 300), 128)
    data = X, y, workloads.with_labels_per_class(y, bench.size(20, 2))
    return (bench.fit(data, threads=count) for count in (1, CORES))


def million(bench: Bench) -> Iterator[Row]:
    """A default fit of 100,000 × 64, and of a million, with 1% labeled."""
    for n in bench.size(100_000, 500), bench.size(1_000_000, 1000):
        X, y = workloads.clusters(n, 64)
        yield bench.fit((X, y, workloads.with_few_labels(y, 0.01)))


ROWS = {
    row.__name__: row
    for row in (first, quick, paper, quarter, fit, clinc, fashion, threads, million)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:9}{row.__doc__}" for name, row in ROWS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("rows", nargs="+", choices=ROWS)
    parser.add_argument("--trial", action="store_true")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.trial)
        commits = {name: bench.check_out(name) for name in COMMITS}
        for name in dict.fromkeys(["first", *options.rows]):
            table = Table(f"against_release_{name}")
            for figures in ROWS[name](bench):
                table.add(**figures)
            if not options.trial:
                table.save(threads=CORES, commits=commits)

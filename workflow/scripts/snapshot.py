from pathlib import Path

from jointgraph.study.jobs.runner import Spec, run
from jointgraph.study.jobs.snapshot import take_snapshot
from jointgraph.study.jobs.task import Task


def main(
    spec: Spec,
    features: Path,
    known: Path,
    graphs: list[Path],
    seed: int,
    selected: Path,
    snapshot: Path,
) -> None:
    task = Task(features, known, seed, graphs)
    take_snapshot(task, spec["name"], spec["method"], selected, snapshot)


run(main)

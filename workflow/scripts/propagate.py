from pathlib import Path

from jointgraph.study.jobs.evaluate import screen
from jointgraph.study.jobs.runner import Spec, run
from jointgraph.study.jobs.task import Task
from jointgraph.study.records import write_records


def main(
    spec: Spec, features: Path, known: Path, graphs: list[Path], seed: int, records: Path
) -> None:
    task = Task(features, known, seed, graphs)
    write_records(records, screen(task, spec["method"], spec["points"], spec["classifier"]))


run(main)

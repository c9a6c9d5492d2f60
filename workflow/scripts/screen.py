from pathlib import Path

from jointgraph.study.entries import Spec
from jointgraph.study.jobs.evaluate import collect, screen
from jointgraph.study.jobs.task import Task
from jointgraph.study.records import write_records


def main(spec: Spec, features: Path, known: Path, seed: int, records: Path) -> None:
    task = Task(features, known, seed)
    results = screen(task, spec["method"], spec["points"], spec["classifier"])
    write_records(records, collect(results))

from pathlib import Path

from jointgraph.files import read_json
from jointgraph.study.entries import Spec
from jointgraph.study.jobs.evaluate import classify
from jointgraph.study.jobs.task import Task
from jointgraph.study.records import write_records


def main(
    spec: Spec, features: Path, known: Path, seed: int, shortlist: Path, records: Path
) -> None:
    task = Task(features, known, seed)
    write_records(records, classify(task, spec["method"], read_json(shortlist), spec["classifier"]))

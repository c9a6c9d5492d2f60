from pathlib import Path

from jointgraph.files import read_json
from jointgraph.study.entries import Spec
from jointgraph.study.jobs.export import take_snapshot
from jointgraph.study.jobs.task import Task


def main(
    spec: Spec, features: Path, known: Path, seed: int, selected: Path, snapshot: Path
) -> None:
    model = next(m for m in read_json(selected) if m["method"] == spec["name"] and m["rounds"])
    take_snapshot(Task(features, known, seed), spec["method"], model, snapshot)

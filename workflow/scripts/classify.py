from pathlib import Path

from jointgraph.files import read_json
from jointgraph.study.entries import Spec
from jointgraph.study.jobs.evaluate import classify, classify_features, collect
from jointgraph.study.jobs.task import Task
from jointgraph.study.records import write_records


def main(
    spec: Spec, features: Path, known: Path, seed: int, shortlist: list[Path], records: Path
) -> None:
    task = Task(features, known, seed)
    if shortlist:
        results = classify(task, spec["method"], read_json(shortlist[0]), spec["classifier"])
    else:
        results = classify_features(task, spec["classifier"])
    write_records(records, collect(results))

from pathlib import Path

from jointgraph.files import read_arrays, read_json, write_json, write_text
from jointgraph.study.entries import Spec
from jointgraph.study.jobs.scoring import added_edges, grade_run, points_table
from jointgraph.study.jobs.task import Task


def main(
    spec: Spec,
    features: Path,
    selected: Path,
    known: Path,
    seen: Path,
    test: Path,
    graded: Path,
    predictions: Path,
) -> None:
    task = Task(features, seen, spec["run"]["seed"])
    models, labels = read_json(selected), read_arrays(known) | read_arrays(test)
    write_json(graded, grade_run(spec, task, models, labels, added_edges(features, seen)))
    write_text(predictions, points_table(models, labels).to_csv(index=False, lineterminator="\n"))

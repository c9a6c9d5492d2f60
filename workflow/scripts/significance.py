from pathlib import Path

from jointgraph.files import read_arrays, read_json
from jointgraph.study.csv_files import CELL, write_rows
from jointgraph.study.entries import Spec
from jointgraph.study.jobs.significance import comparisons


def main(spec: Spec, selected: list[Path], test: list[Path], table: Path) -> None:
    rows = []
    for run, models, labels in zip(spec["runs"], selected, map(read_arrays, test), strict=True):
        cell = run | {"unlabeled": float(labels["unlabeled"])}
        rows += [cell | row for row in comparisons(read_json(models), labels["test"])]
    write_rows(table, rows, CELL)

from pathlib import Path

from jointgraph.files import read_json
from jointgraph.study.csv_files import CELL, write_rows
from jointgraph.study.entries import Spec


def main(spec: Spec, graded: list[Path], tables: list[Path]) -> None:
    runs = [read_json(path) for path in graded]
    for table in tables:
        write_rows(table, (row for run in runs for row in run[table.stem]), CELL)

from pathlib import Path

from jointgraph.study.csv_files import CELL, read_graded, write_rows
from jointgraph.study.entries import Spec


def main(spec: Spec, graded: list[Path], tables: list[Path]) -> None:
    runs = [read_graded(path) for path in graded]
    for table in tables:
        rows = [row for run in runs for row in run[table.stem]]
        write_rows(table, rows, [name for name in CELL if not rows or name in rows[0]])

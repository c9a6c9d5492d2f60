from pathlib import Path

import pandas as pd

from jointgraph.files import read_json, write_json, write_text
from jointgraph.report.loop import write_exhibits
from jointgraph.study.entries import Spec
from jointgraph.study.jobs.provenance import describe


def main(
    spec: Spec,
    records: list[Path],
    data: list[Path],
    merged: Path,
    provenance: Path,
    tables: list[Path],
    figures: list[Path],
) -> None:
    loops = [read_json(path) for path in records]
    rows = pd.DataFrame([row for loop in loops for row in loop["rows"]])
    write_text(merged, rows.round(4).to_csv(index=False, lineterminator="\n"))
    write_json(provenance, describe(spec["config"], data, {loop["commit"] for loop in loops}))
    write_exhibits(merged, tables, figures)

"""The CSV files of a study."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from jointgraph.files import read_json, write_text

CELL = ("dataset", "features", "split", "unlabeled", "seed")
"""The columns that say which run a row belongs to."""
LAST: tuple[str, ...] = ("roc_auc", "perturbation", "level", "edge_auroc", "binary_f1")
LAST += ("micro_f1", "micro_f1_told_count", "f1_gain")
"""These follow all others, so that the released columns keep their places."""


def write_rows(path: Path, rows: Iterable[Mapping[str, Any]], columns: Iterable[str] = ()) -> None:
    """Write `columns` first, then whichever others occur, with numbers to six digits."""
    rounded = [
        {name: float(f"{x:.6g}") if isinstance(x, float) else x for name, x in row.items()}
        for row in rows
    ]
    names = list(dict.fromkeys([*columns, *(name for row in rounded for name in row)]))
    names.sort(key=lambda name: LAST.index(name) if name in LAST else -1)
    frame = pd.DataFrame(rounded, columns=names, dtype=object)
    write_text(path, frame.to_csv(index=False, lineterminator="\n"))


def read_rows(path: Path) -> list[dict[str, str]]:
    return pd.read_csv(path, dtype=str, keep_default_na=False).to_dict("records")


def read_graded(path: Path) -> dict[str, Any]:
    """Return one run's rows of each CSV file, and the commits that computed them."""
    if "rows" not in (run := read_json(path)):
        return run
    return {"loop": run["rows"], "scores": loop_scores(run["rows"]), "commits": [run["commit"]]}


def loop_scores(records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Turn loop.csv's rows into scores.csv's: a strategy is a method, and a round is a split."""
    rows, draws = [], Counter[tuple[Any, ...]]()
    for record in map(dict, records):
        method, error = record.pop("strategy"), record.pop("error")
        key = method, *(record[name] for name in ("dataset", "features", "seed", "round"))
        draws[key] += 1
        split = f"round-{record['round']}" + (f"-draw-{draws[key]}" if draws[key] > 1 else "")
        model = {"split": split, "method": method, "classifier": "own", "params": "{}"}
        rows.append(model | {"test_error": error} | record)
    return rows

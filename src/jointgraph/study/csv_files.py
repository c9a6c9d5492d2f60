"""The CSV files of a study."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from jointgraph.files import write_text

CELL = ("dataset", "features", "split", "unlabeled", "seed")
"""The columns that say which run a row belongs to."""


def write_rows(path: Path, rows: Iterable[Mapping[str, Any]], columns: Iterable[str] = ()) -> None:
    """Write `columns` first, then whichever others occur, with numbers to six digits."""
    rounded = [
        {name: float(f"{x:.6g}") if isinstance(x, float) else x for name, x in row.items()}
        for row in rows
    ]
    names = list(dict.fromkeys([*columns, *(name for row in rounded for name in row)]))
    frame = pd.DataFrame(rounded, columns=names, dtype=object)
    write_text(path, frame.to_csv(index=False, lineterminator="\n"))


def read_rows(path: Path) -> list[dict[str, str]]:
    return pd.read_csv(path, dtype=str, keep_default_na=False).to_dict("records")

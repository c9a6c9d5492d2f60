"""Play a study's loop on one data set, and check what it yields."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from jointgraph.errors import InputError
from jointgraph.study.csv_files import CELL
from jointgraph.study.entries import Entry, call

NEEDED = ("strategy", "round", "error")
TAKEN = {*CELL, "method", "classifier", "params", "test_error"}


def play(loop: Entry, stored: dict[str, Any], run: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the rows of loop.csv. `stored` has the data set's features, labels and classes."""
    records = call(loop, stored | {"truth": stored["labels"], "seed": run["seed"]})
    if rows := [run | _checked(record, loop["function"]) for record in records or ()]:
        return rows
    raise InputError(f"The loop {loop['function']} yielded no record.")


def _checked(record: Any, function: str) -> dict[str, Any]:
    if not isinstance(record, Mapping) or not all(key in record for key in NEEDED):
        raise InputError(
            f"The loop {function} must yield mappings with the keys {', '.join(NEEDED)}, "
            f"but gave {record!r:.200}."
        )
    plain = {key: x.item() if isinstance(x, np.generic) else x for key, x in record.items()}
    for key, value in plain.items():
        if key in TAKEN:
            raise InputError(f"The loop {function} yields {key!r}, a column of ours. Rename it.")
        if not isinstance(value, Real | None if key == "error" else Real | str | None):
            raise InputError(f"The loop {function} gave {value!r:.200} as {key!r}, not a number.")
    return plain

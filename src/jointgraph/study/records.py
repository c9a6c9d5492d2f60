"""A classifier's predictions on one candidate, how they fared on validation, and their ranking."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np

from jointgraph.arrays import Labels
from jointgraph.errors import InputError
from jointgraph.files import read_arrays, write_arrays
from jointgraph.study.grid import Point


@dataclass(frozen=True)
class Record:
    point: Point
    round: int
    candidate: dict[str, Any]
    """The parameters that tell this candidate from the method's others."""
    tuned: dict[str, Any]
    """The classifier's parameters."""
    val_error: float | None
    val_loss: float | None
    """The Brier score, which breaks ties in the error."""
    predictions: Labels = field(repr=False)
    trace: dict[str, float] = field(default_factory=dict)

    @property
    def params(self) -> dict[str, Any]:
        return {**self.candidate, **self.tuned}


def ranked(records: Iterable[Record]) -> list[Record]:
    """Sort from best to worst. Full ties keep the grid's order.

    With no validation labels nothing can be chosen, so the last round leads.
    """
    records = list(records)
    if records[0].val_error is None:
        _refuse_a_choice([record.point | record.tuned for record in records])
        return sorted(records, key=lambda r: -r.round)
    return sorted(records, key=lambda r: (r.val_error, r.val_loss))


def _refuse_a_choice(points: list[Point]) -> None:
    """Any fixed rule would pick a poor setting for some method, and so flatter the others."""
    for key, first in points[0].items():
        if others := [point[key] for point in points if point[key] != first]:
            raise InputError(
                f"This split has no validation labels, so nothing can choose between {key}={first} "
                f"and {key}={others[0]}. Give every grid one value, as studies/few-labels.yaml "
                "does, or use a split with validation labels."
            )


def write_records(path: Path, records: list[Record]) -> None:
    names = [column.name for column in fields(Record) if column.name != "predictions"]
    rows = [{name: getattr(record, name) for name in names} for record in records]
    predictions = np.array([record.predictions for record in records], dtype=np.int32)
    write_arrays(path, {"records": json.dumps(rows), "predictions": predictions}, compress=True)


def read_records(paths: Iterable[Path], last_round: int | None = None) -> list[Record]:
    records = [
        Record(**row, predictions=predictions)
        for stored in map(read_arrays, paths)
        for row, predictions in zip(
            json.loads(stored["records"].item()), stored["predictions"], strict=True
        )
    ]
    return [record for record in records if last_round is None or record.round <= last_round]

"""A classifier's predictions on one candidate, how they fared on validation, and their ranking."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np

from jointgraph.arrays import Graph, Labels, Vector
from jointgraph.errors import InputError
from jointgraph.files import pack_graph, read_arrays, unpack_graph, write_arrays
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
    seconds: float = 0.0
    """CPU time to make the candidate and to classify it."""
    remaking_seconds: float = 0.0
    """The part of that which each job of a classifier's grid spends again."""
    peak_mb: float | None = None
    """How far the job's peak memory had risen by then."""
    has_graph: bool = True
    graph: Graph | None = field(default=None, repr=False)
    """Kept for a job's best records, so that scoring need not train again."""
    val_roc_auc: float | None = None
    """Only where the data set is measured by it."""
    margins: Vector | None = field(default=None, repr=False)
    """How far the second of two classes leads at each point, or else the tags' probabilities."""
    edge_scores: Vector | None = field(default=None, repr=False)
    """How far the method believes each given edge, as `roc.at_edges` orders them."""

    @property
    def risk(self) -> float | None:
        """What selection minimises."""
        return self.val_error if self.val_roc_auc is None else 1 - self.val_roc_auc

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
    return sorted(records, key=lambda r: (r.risk, r.val_loss))


def _refuse_a_choice(points: list[Point]) -> None:
    """Any fixed rule would pick a poor setting for some method, and so flatter the others."""
    for key, first in points[0].items():
        if others := [point[key] for point in points if point[key] != first]:
            raise InputError(
                f"This split has no validation labels, so nothing can choose between {key}={first} "
                f"and {key}={others[0]}. Give every grid one value, as studies/few-labels.yaml "
                "does, or use a split with validation labels. Label Spreading screens the graphs, "
                "so catalog.classifiers.ls.grid counts too."
            )


def write_records(path: Path, records: list[Record]) -> None:
    """Store the records, with the commit that computed them."""
    names = [column.name for column in fields(Record) if column.repr]
    arrays = {
        "records": json.dumps([{name: getattr(r, name) for name in names} for r in records]),
        "predictions": np.array([record.predictions for record in records], dtype=np.int32),
        "commit": os.environ.get("JOINTGRAPH_COMMIT", ""),
    }
    for index, record in enumerate(records):
        arrays |= pack_graph(str(index), record.graph)
        vectors = {f"{index}/margins": record.margins, f"{index}/edge_scores": record.edge_scores}
        arrays |= {name: vector for name, vector in vectors.items() if vector is not None}
    write_arrays(path, arrays, compress=True)


def read_records(paths: Iterable[Path], graphs: bool = False) -> list[Record]:
    """Read the records, and with `graphs` also the arrays that only scoring needs."""
    return [
        Record(
            **row,
            predictions=stored["predictions"][i],
            graph=unpack_graph(str(i), stored),
            margins=stored.get(f"{i}/margins"),
            edge_scores=stored.get(f"{i}/edge_scores"),
        )
        for stored in (read_arrays(p, () if graphs else ("records", "predictions")) for p in paths)
        for i, row in enumerate(json.loads(stored["records"].item()))
    ]

"""Choose on validation: a method's shortlist, and each method's and classifier's one model."""

from typing import Any

from jointgraph.study import grid
from jointgraph.study.entries import Spec
from jointgraph.study.records import Record, ranked, read_records


def candidates(model: Spec, graphs: bool = False) -> list[Record]:
    """Return the records that a model is chosen from, in an order that no batching changes."""
    records = read_records(model["records"], graphs)
    if model["grid"]:
        order = [grid.point_name(point) for point in grid.points(model["grid"])]
        records.sort(key=lambda record: order.index(grid.point_name(record.point)))
    return [r for r in records if model["last_round"] is None or r.round <= model["last_round"]]


def shortlist(records: list[Record], size: int | str) -> list[dict[str, Any]]:
    """Return the point and round of the best `size` different candidates, or of "all"."""
    distinct: dict[str, Record] = {}
    for record in ranked(records):
        distinct.setdefault(grid.point_name(record.candidate), record)
    best = list(distinct.values())[: None if size == "all" else int(size)]
    return [{"point": record.point, "round": record.round} for record in best]


def select(model: Spec) -> dict[str, Any]:
    """Describe a model's best record, with the rounds of the grid point that it came from."""
    records = candidates(model)
    best = ranked(records)[0]
    return {
        **{key: model[key] for key in ("method", "classifier", "baseline")},
        **{k: getattr(best, k) for k in ("point", "round", "params", "val_error", "val_loss")},
        "rounds": [
            {"round": record.round, "val_error": record.val_error, **record.trace}
            for record in records
            if record.point == best.point and record.trace
        ],
        "predictions": best.predictions.tolist(),
    }

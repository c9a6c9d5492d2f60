"""Choose on validation: a method's shortlist, and each method's and classifier's one model."""

from dataclasses import replace
from typing import Any

from jointgraph.study import grid
from jointgraph.study.entries import Spec
from jointgraph.study.records import Record, ranked, read_records


def candidates(model: Spec, graphs: bool = False) -> list[Record]:
    """Return the records that a model is chosen from, in an order that no batching changes."""
    records = read_records(model["records"], graphs)
    if model["grid"]:
        records = _in_order(records, model["grid"], "point")
    if model.get("tuned"):
        records = _by_candidate(records, model["tuned"])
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


def _in_order(records: list[Record], values: dict[str, list[Any]], field: str) -> list[Record]:
    def place(record: Record) -> list[int]:
        point = getattr(record, field)
        return [[*map(str, each)].index(str(point[key])) for key, each in values.items()]

    return sorted(records, key=place)


def _by_candidate(records: list[Record], tuned: dict[str, list[Any]]) -> list[Record]:
    """Join the jobs that shared a classifier's grid. Making the candidate counts once."""
    groups: dict[tuple[str, int], list[Record]] = {}
    for record in records:
        groups.setdefault((grid.point_name(record.point), record.round), []).append(record)
    joined = []
    for group in groups.values():
        making = max(record.remaking_seconds for record in group)
        for record in _in_order(group, tuned, "tuned"):
            seconds = record.seconds - record.remaking_seconds + making
            joined.append(replace(record, seconds=seconds))
            making = 0
    return joined

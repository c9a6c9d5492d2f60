"""Choose on validation: a method's shortlist, and each method's and classifier's one model."""

from pathlib import Path
from typing import Any

from jointgraph.files import write_json
from jointgraph.study.grid import point_name
from jointgraph.study.records import Record, ranked, read_records


def shortlist(records: list[Record], size: int | str) -> list[dict[str, Any]]:
    """Return the point and round of the best `size` different candidates, or of "all"."""
    distinct: dict[str, Record] = {}
    for record in ranked(records):
        distinct.setdefault(point_name(record.candidate), record)
    best = list(distinct.values())[: None if size == "all" else int(size)]
    return [{"point": record.point, "round": record.round} for record in best]


def select(models: list[dict[str, Any]], path: Path) -> None:
    """Store each model's best record, with the rounds of the grid point that it came from."""
    selected = []
    for model in models:
        records = read_records(map(Path, model["records"]), model["last_round"])
        best = ranked(records)[0]
        rounds = [
            {"round": record.round, "val_error": record.val_error, **record.trace}
            for record in records
            if record.point == best.point and record.trace
        ]
        selected.append(
            {
                **{key: model[key] for key in ("method", "classifier", "baseline")},
                **{
                    key: getattr(best, key)
                    for key in ("point", "round", "params", "val_error", "val_loss")
                },
                "rounds": rounds,
                "predictions": best.predictions.tolist(),
            }
        )
    write_json(path, selected)

"""What a run found, as summary.json. The report and the review page show the same figures."""

from typing import Any

import numpy as np

from jointgraph import __version__
from jointgraph.arrays import UNLABELED
from jointgraph.labeling.estimates import stopping
from jointgraph.labeling.estimates.acceptance import fewest_labels, labels_needed
from jointgraph.labeling.output.folder import SUMMARY_FORMAT
from jointgraph.labeling.output.predictions import Predictions
from jointgraph.labeling.reading.request import RoundRequest
from jointgraph.labeling.round.labeler import LabelingRound
from jointgraph.labeling.round.linked import LinkGain
from jointgraph.methods.committee.held_out import HeldOut
from jointgraph.tables.labels import LabeledTable
from jointgraph.tables.links import Links


def of(
    request: RoundRequest, done: LabelingRound, rows: Predictions, warnings: list[str]
) -> dict[str, Any]:
    data, history = request.data, stopping.history(request, done)
    now = {key: history[-1][key] for key in ("labels", "accuracy", "interval")}
    classes = [
        each | _total(done, number, each["labels"])
        for number, each in enumerate(_classes(data, rows, done.held_out))
    ]
    return {
        "format": SUMMARY_FORMAT,
        "jointgraph": __version__,
        "source": data.table.source,
        "encoding": data.table.encoding,
        "rows": len(data.y),
        **now,
        "predicted": len(data.y) - now["labels"] if done.labeler else 0,
        "useless": done.is_useless,
        "held_out": done.held_out and _held_out(done.held_out),
        "classes": classes,
        "flagged": {flag: int(marked.sum()) for flag, marked in rows.flags.items()},
        "columns": {"used": request.kinds.used, "ignored": request.kinds.ignored},
        "options": request.options.remembered,
        "history": history,
        "no_gain_since": stopping.stalled_since(history, done),
        "warnings": list(warnings),
        "links": request.links and _links(request.links, done, bool(request.kinds.used)),
        "unfair": done.unfair,
        "by_priority": request.by_priority,
        "table": request.table_name,
        "find": None if request.find is None else _search(classes[request.find]),
        "accept": _acceptance(done, rows, request.options.accept)
        if request.options.accept
        else None,
    }


def _total(done: LabelingRound, number: int, labels: int) -> dict[str, Any]:
    if done.totals is None:
        return {"total": None, "total_interval": None}
    total, *ends = (labels + round(each[number]) for each in done.totals)
    return {"total": total, "total_interval": ends}


def _search(figures: dict[str, Any]) -> dict[str, Any]:
    found, total, ends = figures["labels"], figures["total"], figures["total_interval"]
    return {
        "class": figures["name"],
        "found": found,
        "left": total and total - found,
        "left_interval": ends and [end - found for end in ends],
        "precision": figures["precision"],
        "recall": figures["recall"],
    }


def _acceptance(done: LabelingRound, rows: Predictions, accuracy: float) -> dict[str, Any]:
    cut, needed = rows.least_confidence, None
    if (is_unknown := cut == np.inf) and done.held_out and done.can_vouch:
        needed = labels_needed(rows.confidence[done.y == UNLABELED], accuracy)
    return {
        "accuracy": accuracy,
        "rows": int(rows.accepted.sum()),
        "confidence": None if is_unknown else cut,
        "labels_needed": needed,
        "fewest_labels": fewest_labels(accuracy),
    }


def _links(links: Links, done: LabelingRound, has_features: bool) -> dict[str, Any]:
    gain = None if done.estimator is None else LinkGain.of(done.estimator.held_out_)
    return {
        "source": links.source,
        "used": links.ends.shape[1],
        "unknown": links.unknown,
        "linked_rows": links.linked_rows,
        "alone": not has_features,
        "helped": gain and gain.helped,
        "held_out": gain and gain._asdict(),
    }


def _held_out(held_out: HeldOut) -> dict[str, Any]:
    experts = [
        {"name": name, "weight": float(held_out.weights.get(name, 0)), **held_out.scores(predicted)}
        for name, predicted in held_out.experts.items()
    ]
    return {
        "rows": len(held_out.rows),
        "copies": int(held_out.copies),
        **held_out.scores(held_out.predicted),
        "experts": sorted(experts, key=lambda each: (-each["weight"], -each["accuracy"])),
        "most_common_class": held_out.scores(held_out.commonest),
    }


def _classes(
    data: LabeledTable, rows: Predictions, held_out: HeldOut | None
) -> list[dict[str, Any]]:
    names, labeled = data.classes, data.y != UNLABELED
    confusion = np.zeros((len(names), len(names)), dtype=int)
    if held_out:
        np.add.at(confusion, (held_out.labels, held_out.predicted), 1)

    def share(number: int, counts: Any) -> float | None:
        return float(counts[number] / counts.sum()) if counts.any() else None

    return [
        {
            "name": name,
            "labels": int(np.count_nonzero(data.y == number)),
            "predicted": int(np.count_nonzero(rows.labels[~labeled] == number)),
            "recall": share(number, confusion[number]),
            "precision": share(number, confusion[:, number]),
            "mistaken_for": {
                names[other]: int(confusion[number, other])
                for other in np.argsort(-confusion[number], kind="stable")
                if other != number and confusion[number, other]
            },
        }
        for number, name in enumerate(names)
    ]

"""What a run found, as summary.json. The report and the review page show the same figures."""

from math import ceil, floor
from typing import Any

import numpy as np

from jointgraph import __version__
from jointgraph.arrays import UNLABELED
from jointgraph.labeling.estimates import stopping
from jointgraph.labeling.estimates.acceptance import fewest_labels, labels_needed
from jointgraph.labeling.estimates.audit import Estimate
from jointgraph.labeling.estimates.figures import Figures
from jointgraph.labeling.estimates.tag_figures import TagFigures
from jointgraph.labeling.estimates.verdict import verdict
from jointgraph.labeling.hints.judging import judged_sources
from jointgraph.labeling.output.folder import SUMMARY_FORMAT
from jointgraph.labeling.output.next_rows import hidden_rows
from jointgraph.labeling.output.predictions import Predictions
from jointgraph.labeling.reading.request import RoundRequest
from jointgraph.labeling.round.audit_rows import audit_weights
from jointgraph.labeling.round.labeling_round import LabelingRound
from jointgraph.labeling.round.linked import LinkGain
from jointgraph.methods.committee.held_out import HeldOut
from jointgraph.project.draws import PICKED
from jointgraph.tables.labels import LabeledTable
from jointgraph.tables.links import Links

LEAST_ASKED = 5
"""Labels from the queue that show it at work."""


def of(
    request: RoundRequest, figures: Figures, rows: Predictions, warnings: list[str]
) -> dict[str, Any]:
    data, done, history = request.data, figures.done, stopping.history(request, figures)
    now = {key: history[-1][key] for key in ("labels", "accuracy", "interval")}
    classes = [
        each | _total(figures, number, each["labels"])
        for number, each in enumerate(_classes(data, rows, done.held_out))
    ]
    if isinstance(figures, TagFigures):
        for each, pair in zip(classes, figures.precisions_and_recalls or (), strict=False):
            each["precision"], each["recall"] = pair
    summary = {
        "format": SUMMARY_FORMAT,
        "jointgraph": __version__,
        "source": data.table.source,
        "encoding": data.table.encoding,
        "rows": len(data.y),
        **now,
        "predicted": len(data.y) - now["labels"] if done.labeler else 0,
        "useless": figures.is_useless,
        "held_out": done.held_out and _held_out(done.held_out),
        "classes": classes,
        "flagged": {flag: int(marked.sum()) for flag, marked in rows.flags.items()},
        "columns": {"used": request.kinds.used, "ignored": request.kinds.ignored},
        "options": request.options.remembered,
        "history": history,
        "no_gain_since": stopping.stalled_since(history, figures),
        "warnings": list(warnings),
        "links": request.links and _links(request.links, done, bool(request.kinds.used)),
        "unfair": figures.fairness.cause,
        "by_priority": sum(d.reason != PICKED for d in request.draws.values()) >= LEAST_ASKED,
        "table": request.table_name,
        "find": None if request.find is None else _search(classes[request.find]),
        "accept": _acceptance(figures, rows, accept)
        if (accept := request.options.accept)
        else None,
        "sample": _sample(figures),
        "hints": judged_sources(figures, hidden_rows(rows)),
    }
    f1 = {key: history[-1].get(key) for key in ("micro_f1", "micro_f1_interval")}
    return summary | {"verdict": verdict(summary | f1)._asdict()} | f1


def _sample(figures: Figures) -> dict[str, Any]:
    drawn = figures.weights.drawn
    is_audit, is_skipped = figures.request.audited[drawn], figures.is_open[drawn]
    return {
        "audit": int(np.sum(is_audit & ~is_skipped)),
        "skipped": int(is_skipped.sum()),
        "assumed": int(np.sum(~is_audit)),
        "unknown": round(float(np.sum(1 - figures.weights.in_pool[figures.is_open]))),
        "rows_needed": figures.rows_needed,
    }


def _total(figures: Figures, number: int, labels: int) -> dict[str, Any]:
    if figures.totals is None:
        return {"total": None, "total_interval": None}
    total, *ends = (labels + each for each in _whole(figures.totals[number]))
    return {"total": total, "total_interval": ends}


def _whole(count: Estimate) -> tuple[int, int, int]:
    return round(count.value), floor(round(count.low, 6)), ceil(round(count.high, 6))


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


def _acceptance(figures: Figures, rows: Predictions, accuracy: float) -> dict[str, Any]:
    audit, request, needed, classes = figures.audit, figures.request, None, []
    if audit and rows.least_confidence and rows.accepted.any():
        is_above = audit.chance_of(audit.predicted) >= rows.least_confidence
        counts = figures.of_each_class(np.where(audit.is_open, rows.accepted, is_above)) or []
        accepted = rows.has[rows.accepted].sum(axis=0).tolist()
        classes = [
            {"name": name, "accepted": n, "rows": whole, "interval": ends}
            for name, n, (whole, *ends) in zip(
                rows.classes, accepted, map(_whole, counts), strict=True
            )
        ]
    elif audit and figures.cuts and audit.is_open.any():
        weights = audit_weights(request, figures.done)[audit.is_open]
        needed = labels_needed(audit, accuracy, request.audit_share * weights / weights.sum())
    return {
        "accuracy": accuracy,
        "rows": int(rows.accepted.sum()),
        "confidence": None if rows.least_confidence == np.inf else rows.least_confidence,
        "labels_needed": needed,
        "fewest_labels": fewest_labels(accuracy),
        "classes": classes,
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
        **({} if done.tags is None else {"by_rarest_tag": True}),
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
    predicted = rows.has[~labeled].sum(axis=0).tolist()
    if held_out and not data.syntax:
        np.add.at(confusion, (held_out.labels, held_out.predicted), 1)

    def share(number: int, counts: Any) -> float | None:
        return float(counts[number] / counts.sum()) if counts.any() else None

    return [
        {
            "name": name,
            "labels": count,
            "predicted": predicted[number],
            "recall": share(number, confusion[number]),
            "precision": share(number, confusion[:, number]),
            "mistaken_for": {
                names[other]: int(confusion[number, other])
                for other in np.argsort(-confusion[number], kind="stable")
                if other != number and confusion[number, other]
            },
        }
        for number, (name, count) in enumerate(zip(names, data.counts.tolist(), strict=True))
    ]

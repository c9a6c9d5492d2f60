"""What a run found: as summary.json, which the report shows, and as the command prints it."""

from dataclasses import asdict
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from jointgraph import __version__
from jointgraph.arrays import UNLABELED
from jointgraph.labeling.options import SUMMARY_FORMAT, Job
from jointgraph.tables.labels import LabeledTable, class_key
from jointgraph.tables.links import Links
from jointgraph.tables.table import shorten

if TYPE_CHECKING:
    from jointgraph.labeling.labeler import LabelingRound
    from jointgraph.labeling.predictions import Predictions
    from jointgraph.methods.committee.held_out import HeldOut

MORE_LABELS, LEAST_GAIN = 1.2, 0.005
"""Labels have stopped helping if this many times as many gain less than this."""
RARE_LABELS = 30
"""They have not while a rare class has fewer."""
_MOST_NAMES, _LEAST_WEIGHT = 20, 0.05


def of(job: Job, done: "LabelingRound", rows: "Predictions", warnings: list[str]) -> dict[str, Any]:
    data, estimate, earlier = job.data, done.estimate, job.earlier
    now: dict[str, Any] = {
        "labels": int(np.count_nonzero(data.y != UNLABELED)),
        "accuracy": estimate and estimate.accuracy,
        "interval": estimate and [estimate.low, estimate.high],
    }
    history = (
        [each for each in earlier.history if each["labels"] < now["labels"]] if earlier else []
    )
    is_same = bool(earlier and job.options.learns_as(earlier.options))
    history.append(now | {"gain": _gain(job, done), "same_options": is_same})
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
        "classes": _classes(data, rows, done.held_out),
        "flagged": {flag: int(marked.sum()) for flag, marked in rows.flags.items()},
        "columns": {"used": job.kinds.used, "ignored": job.kinds.ignored},
        "options": asdict(job.options),
        "history": history,
        "no_gain_since": no_gain_since(history, _least_gain(done)),
        "warnings": list(warnings),
        "links": job.links and _links(job.links, done, bool(job.kinds.used)),
        "unfair": done.unfair,
        "by_priority": job.last_round.by_priority,
    }


def _links(links: Links, done: "LabelingRound", has_features: bool) -> dict[str, Any]:
    from jointgraph.labeling.linked import LinkGain  # slow, and `of_input` must not wait for it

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


def _gain(job: Job, done: "LabelingRound") -> float | None:
    """Return how much more often the unlabeled rows should be right than in the earlier run.

    Two rounds' estimates differ by more than a round gains, so this judges both rounds'
    predictions by the probabilities of this one.
    """
    rows = np.flatnonzero(done.y == UNLABELED)
    guesses = job.last_round.guesses
    if not (done.estimate and len(rows) and job.earlier and any(guesses)):
        return None
    places = {class_key(name): place for place, name in enumerate(job.data.classes)}
    before = np.array([places.get(class_key(guesses[row]), -1) for row in rows])
    was_right = np.where(before < 0, 0, done.probabilities[rows, before])
    return float(np.mean(done.probabilities[rows].max(axis=1) - was_right))


def _least_gain(done: "LabelingRound") -> float:
    """Accuracy hardly shows a rare class, so ask for less, and first for enough of its labels."""
    from jointgraph.classifiers.labels import RARE, is_rare  # slow, like `LinkGain`

    if not done.estimate:
        return LEAST_GAIN
    sizes = done.probabilities.sum(axis=0)
    counts = np.bincount(done.y[done.y != UNLABELED], minlength=len(sizes))
    if np.any(is_rare(sizes) & (counts < RARE_LABELS)):
        return -np.inf
    return float(LEAST_GAIN * min(1, RARE * sizes.min() / sizes.max()))


def no_gain_since(history: list[dict[str, Any]], least: float = LEAST_GAIN) -> int | None:
    """Return the count of labels since which more of them have not helped, if there is one."""
    gained = 0.0
    for later, earlier in pairwise(reversed(history)):
        if later["gain"] is None:
            break
        gained += later["gain"]
        if history[-1]["labels"] >= MORE_LABELS * earlier["labels"]:
            return earlier["labels"] if gained < least else None
    return None


def _held_out(held_out: "HeldOut") -> dict[str, Any]:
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
    data: LabeledTable, rows: "Predictions", held_out: "HeldOut | None"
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


def of_input(job: Job) -> str:
    data, kinds = job.data, job.kinds
    counts = np.bincount(data.y[data.y != UNLABELED], minlength=len(data.classes))
    rows, labeled = len(data.y), counts.sum()
    classes = dict(zip(data.classes, map(str, counts), strict=True))
    source = data.table.source + (f" ({data.table.encoding})" if data.table.encoding else "")
    lines = [
        f"{source}: {rows:,} rows, {labeled:,} labeled, {rows - labeled:,} to label",
        f"  classes: {_with_remarks(classes) or 'none yet'}",
        f"  used:    {_with_remarks(kinds.used) or 'the links alone'}",
        f"  ignored: {_with_remarks(kinds.ignored) or 'none'}",
    ]
    if links := job.links:
        kind = "without" if links.weights is None else "with"
        lines.append(
            f"  links:   {links.ends.shape[1]:,} {kind} weights, among {links.linked_rows:,} rows"
        )
    return "\n".join(lines)


def of_result(summary: dict[str, Any]) -> str:
    if summary["unfair"]:
        lines = [
            f"Predicted {summary['predicted']:,} rows, with an accuracy that is not known, since "
            "the labeled rows are no fair sample of them."
        ]
    elif held_out := summary["held_out"]:
        count, (low, high) = summary["predicted"], summary["interval"]
        lines = [
            *_of_held_out(held_out),
            f"Accuracy, estimated for {f'the {count:,} unlabeled' if count else 'new'} rows: "
            f"{summary['accuracy']:.1%} (95% interval {low:.1%} to {high:.1%}); "
            f"held-out balanced accuracy: {held_out['balanced_accuracy']:.1%}",
        ]
    elif len(summary["classes"]) > 1:
        lines = [f"Predicted {summary['predicted']:,} rows, with an accuracy that is not known."]
    else:
        lines = [
            "Nothing is predicted until two classes have labels. Sort the predictions by "
            "review_priority, label the first rows (two or more for each class that you expect), "
            "and run again on them."
        ]
    if summary["links"] and len(summary["classes"]) > 1:
        lines.append(of_links(summary["links"]))
    if since := summary["no_gain_since"]:
        lines.append(
            f"More labels have stopped helping: under half a point gained since {since:,}."
        )
    if counts := {flag: f"{count:,}" for flag, count in summary["flagged"].items() if count}:
        lines.append(f"Flagged: {_with_remarks(counts)}")
    return "\n".join(lines)


def of_links(links: dict[str, Any]) -> str:
    """Say whether the links helped."""
    if links["alone"]:
        return "The predictions rest on the links alone."
    if not (held_out := links["held_out"]):
        return (
            "Whether the links help is not known: too few rows with different features have labels."
        )
    verdict = {
        True: "The links helped",
        False: "The links did harm, so try without them",
        None: "The links made no difference that these labels can tell from chance",
    }[links["helped"]]
    return (
        f"{verdict}: the held-out accuracy is {held_out['accuracy']:.1%} with them and "
        f"{held_out['features_alone']:.1%} by the features alone (labels that they put right: "
        f"{held_out['mended']:,}; wrong: {held_out['spoiled']:,})."
    )


def _of_held_out(held_out: dict[str, Any]) -> list[str]:
    rows: list[dict[str, Any]] = [
        held_out | {"name": "the model", "weight": 1},
        *(
            each | {"name": f"  {each['name']}"}
            for each in held_out["experts"]
            if each["weight"] >= _LEAST_WEIGHT
        ),
        held_out["most_common_class"] | {"name": "always the most common class", "weight": 0},
    ]
    width = max(len(row["name"]) for row in rows)
    return [
        f"Cross-validation on {held_out['rows']:,} labels:",
        f"  {'':{width}}  accuracy  balanced  weight",
        *(
            f"  {row['name']:{width}}  {row['accuracy']:8.1%}  {row['balanced_accuracy']:8.1%}"
            + (f"  {row['weight']:6.0%}" if row["weight"] else "")
            for row in rows
        ),
    ]


def _with_remarks(remarks: dict[str, str]) -> str:
    shown = [f"{shorten(name, 40)} ({remark})" for name, remark in remarks.items()]
    more = f" and {len(shown) - _MOST_NAMES:,} more" if len(shown) > _MOST_NAMES else ""
    return ", ".join(shown[:_MOST_NAMES]) + more

"""A run's input and summary in words, for the command, the report and the review page."""

from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED
from jointgraph.labeling.reading.request import RoundRequest
from jointgraph.tables.table import shorten

NEARLY_ALL = 0.9
"""A search may stop once this share of a class is found."""
_MOST_NAMES, _LEAST_WEIGHT = 20, 0.05


def of_input(request: RoundRequest) -> str:
    data, kinds = request.data, request.kinds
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
    if links := request.links:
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
        totals = {
            each["name"]: _about(each["total"], *each["total_interval"])
            for each in summary["classes"]
            if each["total_interval"]
        }
        count, (low, high) = summary["predicted"], summary["interval"]
        lines = [
            *_of_held_out(held_out),
            f"Accuracy, estimated for {f'the {count:,} unlabeled' if count else 'new'} rows: "
            f"{summary['accuracy']:.1%} (95% interval {low:.1%} to {high:.1%}); "
            f"held-out balanced accuracy: {held_out['balanced_accuracy']:.1%}",
        ]
        if totals:
            lines.append(f"Estimated rows of each class: {_with_remarks(totals)}")
    elif len(summary["classes"]) > 1:
        lines = [f"Predicted {summary['predicted']:,} rows, with an accuracy that is not known."]
    else:
        lines = [
            "Nothing is predicted until two classes have labels. Label the first rows (two or more "
            "for each class that you expect) with `jointgraph review`, or in a spreadsheet: in "
            "next-rows.xlsx, or in the predictions, sorted by review_priority."
        ]
    if summary["links"] and len(summary["classes"]) > 1:
        lines.append(of_links(summary["links"]))
    lines += filter(None, [*answers(summary), of_stopping(summary)])
    if counts := {flag: f"{count:,}" for flag, count in summary["flagged"].items() if count}:
        lines.append(f"Flagged: {_with_remarks(counts)}")
    return "\n".join(lines)


def answers(summary: dict[str, Any]) -> list[str]:
    """Say what --find, --accept and --balanced asked for."""
    lines = [_of_search(summary["find"])] if summary["find"] else []
    accept = summary["accept"] if summary["labels"] < summary["rows"] else None
    if accept and accept["confidence"] is None:
        lines.append(
            of_no_accepted(accept["accuracy"], accept["labels_needed"], accept["fewest_labels"])
        )
        lines[-1] += " Each must be from another group." if summary["options"]["group"] else ""
    elif accept:
        lines.append(
            f"{accept['rows']:,} of the {summary['predicted']:,} predicted rows can go unchecked: "
            f"at least {100 * accept['accuracy']:g}% of them should be right. They have no flag "
            f"and a confidence of {accept['confidence']:.3f} or more. See prediction_accepted."
        )
    if summary["options"]["balanced"] and summary["held_out"]:
        lines.append(
            "All classes weigh alike, which costs plain accuracy. The mean of their recalls is "
            f"{summary['held_out']['balanced_accuracy']:.0%} on the held-out labels."
        )
    return lines


def of_no_accepted(accuracy: float, needed: int | None, fewest: int) -> str:
    start = (
        f"The labels cannot vouch that any rows are {100 * accuracy:g}% right, so none is accepted."
    )
    if needed:
        return (
            f"{start} About {needed:,} more labels of random rows would, if the confidence holds."
        )
    return f"{start} It takes {fewest:,} labels of random rows at the least, and likely many more."


def _of_search(search: dict[str, Any]) -> str:
    line = f"Found {search['found']:,} rows of {shorten(search['class'], 60)!r}."
    if search["left"] is None:
        return f"{line} How many are left is not known yet."
    low, high = search["left_interval"]
    line += f" About {search['left']:,} are left (95% interval {low:,} to {high:,})."
    if None in (search["precision"], search["recall"]):
        return f"{line} No held-out label was predicted as that class yet."
    return (
        f"{line} On the held-out labels, its precision is {search['precision']:.0%} and its recall "
        f"{search['recall']:.0%}."
    )


def of_stopping(summary: dict[str, Any]) -> str | None:
    since, search = summary["no_gain_since"], summary["find"]
    if not search:
        return (
            since
            and f"More labels have stopped helping: under half a point gained since {since:,}."
        )
    if since:
        return f"The search has run dry: the last {summary['labels'] - since:,} labels found none."
    total = None if search["left"] is None else search["found"] + search["left"]
    if total and (recall := search["found"] / total) >= NEARLY_ALL:
        return f"The search can stop: about {recall:.0%} of that class's rows are found."
    return None


def of_gain(summary: dict[str, Any]) -> str | None:
    *earlier, now = summary["history"]
    if not earlier or now["gain"] is None:
        return None
    weighed = ", with all classes weighed alike" * bool(summary["options"]["balanced"])
    return (
        f"Going from {earlier[-1]['labels']:,} to {now['labels']:,} labels should have put right "
        f"{100 * now['gain']:.1f} more of every 100 predicted rows{weighed}."
    )


def _about(count: int, low: int, high: int) -> str:
    return f"{count:,}; {low:,} to {high:,}"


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

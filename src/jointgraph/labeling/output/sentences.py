"""A run's input and summary in words, for the command, the report and the review page."""

from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED
from jointgraph.labeling.estimates.audit import Estimate
from jointgraph.labeling.reading.request import RoundRequest
from jointgraph.tables.table import listing, shorten

WHY_HIDDEN = (
    "Drawn at random to measure the accuracy. Following a prediction would make that too high."
)
_MOST_NAMES, _LEAST_WEIGHT = 20, 0.05


def of_input(request: RoundRequest) -> str:
    data, kinds = request.data, request.kinds
    rows, labeled = len(data.y), np.count_nonzero(data.y != UNLABELED)
    classes = dict(zip(data.classes, map(str, data.counts), strict=True))
    source = data.table.source + (f" ({data.table.encoding})" if data.table.encoding else "")
    ignored = {name: why for name, why in kinds.ignored.items() if name not in kinds.hints}
    lines = [
        f"{source}: {rows:,} rows, {labeled:,} labeled, {rows - labeled:,} to label",
        f"  {'tags:   ' if data.syntax else 'classes:'} {_with_remarks(classes) or 'none yet'}",
        f"  used:    {_with_remarks(kinds.used) or 'the links alone'}",
        f"  ignored: {_with_remarks(ignored) or 'none'}",
    ]
    if sources := request.sources:
        rules = [f"rules ({len(sources.rules):,})"] * bool(sources.rules)
        lines.append(f"  hints:   {listing(sources.columns + rules)}")
    if links := request.links:
        kind = "without" if links.weights is None else "with"
        lines.append(
            f"  links:   {links.ends.shape[1]:,} {kind} weights, among {links.linked_rows:,} rows"
        )
    return "\n".join(lines)


def of_result(summary: dict[str, Any]) -> str:
    verdict, held_out = summary["verdict"], summary["held_out"]
    lines = _of_held_out(held_out) if held_out and not summary["unfair"] else []
    lines += [verdict["headline"], *verdict["basis"]]
    if totals := {
        each["name"]: _about(each["total"], *each["total_interval"])
        for each in summary["classes"]
        if each["total_interval"]
    }:
        lines.append(f"Estimated rows of each class: {_with_remarks(totals)}")
    if summary["links"] and len(summary["classes"]) > 1:
        lines.append(of_links(summary["links"]))
    if hints := {each["name"]: _of_source(each) for each in summary["hints"]}:
        lines.append(f"Hints: {_with_remarks(hints)}")
    lines += filter(None, [*verdict["answers"], verdict["advice"]])
    if counts := {flag: f"{count:,}" for flag, count in summary["flagged"].items() if count}:
        lines.append(f"Flagged: {_with_remarks(counts)}")
    return "\n".join(lines)


def of_new_rows(expected: Estimate | str, has_tags: bool) -> str:
    if isinstance(expected, str):
        return f"Their accuracy is not known, since {expected}."
    said = "all tags to be right in {:.1%} of" if has_tags else "an accuracy of {:.1%} on"
    return (
        f"Expect {said.format(expected.value)} them (95% interval {expected.low:.1%} to "
        f"{expected.high:.1%}), if they come from where the fitted rows did."
    )


def _of_source(source: dict[str, Any]) -> str:
    said = f"on {source['coverage']:.1%} of the rows"
    if not source["interval"]:
        return said
    return "{}, {:.0%} right; {:.0%} to {:.0%}".format(
        said, source["accuracy"], *source["interval"]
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
    measure = "accuracy" + " for each row's rarest tag" * ("by_rarest_tag" in links)
    return (
        f"{verdict}: the held-out {measure} is {held_out['accuracy']:.1%} with them and "
        f"{held_out['features_alone']:.1%} by the features alone (labels that they put right: "
        f"{held_out['mended']:,}; wrong: {held_out['spoiled']:,})."
    )


def _measures(held_out: dict[str, Any]) -> dict[str, str]:
    """Return the keys and the names of the two scores that compare the experts."""
    if "micro_f1" in held_out:
        return {"micro_f1": "micro-F1", "macro_f1": "macro-F1"}
    return {"accuracy": "accuracy", "balanced_accuracy": "balanced"}


def _of_held_out(held_out: dict[str, Any]) -> list[str]:
    guess = "tags" if "micro_f1" in held_out else "class"
    rows: list[dict[str, Any]] = [
        held_out | {"name": "the model", "weight": 1},
        *(
            each | {"name": f"  {each['name']}"}
            for each in held_out["experts"]
            if each["weight"] >= _LEAST_WEIGHT
        ),
        held_out["most_common_class"] | {"name": f"always the most common {guess}", "weight": 0},
    ]
    (first, left), (second, right) = _measures(held_out).items()
    width = max(len(row["name"]) for row in rows)
    return [
        f"Cross-validation on {held_out['rows']:,} labels:",
        f"  {'':{width}}  {left}  {right}  weight",
        *(
            f"  {row['name']:{width}}  {row[first]:8.1%}  {row[second]:8.1%}"
            + (f"  {row['weight']:6.0%}" if row["weight"] else "")
            for row in rows
        ),
    ]


def _with_remarks(remarks: dict[str, str]) -> str:
    shown = [f"{shorten(name, 40)} ({remark})" for name, remark in remarks.items()]
    more = f" and {len(shown) - _MOST_NAMES:,} more" if len(shown) > _MOST_NAMES else ""
    return ", ".join(shown[:_MOST_NAMES]) + more

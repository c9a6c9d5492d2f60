"""What a result is good for. The command, the report and the page all show this one answer."""

from typing import Any, NamedTuple

from jointgraph.labeling.estimates.sampling import LEAST_DRAWS
from jointgraph.tables.table import shorten

START, USELESS, UNKNOWN, MEASURED = "start", "useless", "unknown", "measured"
NEARLY_ALL = 0.9
"""A search may stop once this share of a class is shown to be found."""
MOST_CLASSES = 8

Summary = dict[str, Any]


class Verdict(NamedTuple):
    kind: str
    headline: str
    basis: list[str]
    """The figure, and what it rests on."""
    answers: list[str]
    """To --find, --accept and --balanced."""
    advice: str | None


def verdict(summary: Summary) -> Verdict:
    if len(summary["classes"]) < 2:
        advice = (
            "Label the first rows (two or more for each class that you expect) with `jointgraph "
            "review`, or in a spreadsheet: in next-rows.xlsx, or in the predictions, sorted by "
            "review_priority."
        )
        return Verdict(START, "Nothing is predicted until two classes have labels.", [], [], advice)
    answers = [_of_search(summary["find"])] if summary["find"] else []
    basis = _basis(summary) if summary["interval"] else [_why_unknown(summary)]
    wanted = summary["accept"] and summary["predicted"]
    if summary["useless"]:
        headline = "No better than guessing."
        advice = (
            "Do not use its predictions: label more rows, or add columns that tell the "
            "classes apart."
        )
        return Verdict(
            USELESS, headline, basis, answers + ["No row is accepted."] * bool(wanted), advice
        )
    if not summary["interval"]:
        answers += ["No row is accepted until the accuracy is known."] * bool(wanted)
        return Verdict(UNKNOWN, "Accuracy unknown.", basis, answers, _to_measure(summary))
    answers += _of_accepted(summary) if wanted else []
    if summary["options"]["balanced"]:
        answers.append(
            "All classes weigh alike, which costs plain accuracy. The mean of their recalls is "
            f"{summary['held_out']['balanced_accuracy']:.0%} on the held-out labels."
        )
    rows = "the predicted rows" if summary["predicted"] else "new rows"
    headline = f"{summary['accuracy']:.0%} of {rows} should be right."
    if summary["micro_f1_interval"]:
        headline = f"The tags of {rows} should have a micro-F1 of {summary['micro_f1']:.0%}."
    return Verdict(MEASURED, headline, basis + _of_gain(summary), answers, _to_stop(summary))


def _basis(summary: Summary) -> list[str]:
    count, sample = summary["predicted"], summary["sample"]
    parts = [f"{_rows(sample['audit'], 'audit ')}, drawn at random"] * bool(sample["audit"])
    if sample["assumed"]:
        parts.append(f"{sample['assumed']:,} labels that it assumes to be a random sample")
    rows = f"estimated for {f'the {count:,} unlabeled' if count else 'new'} rows"
    accuracy = _with_interval(summary["accuracy"], *summary["interval"])
    lines = [f"Accuracy, {rows}: {accuracy}."]
    if ends := summary["micro_f1_interval"]:
        f1 = _with_interval(summary["micro_f1"], *ends)
        lines = [f"Micro-F1, {rows}: {f1}.", f"Rows whose tags are all right: {accuracy}."]
    lines.append(f"It rests on {', and on '.join(parts)}.")
    if sample["skipped"]:
        lines.append(
            f"The interval counts {_rows(sample['skipped'], 'skipped audit ')} as wrong at its low "
            "end, and as right at its high end. Labels there would narrow it."
        )
    if unknown := max(sample["unknown"] - sample["skipped"], 0):
        lines.append(
            f"It allows for about {_rows(unknown, 'added or skipped ')} that no draw could reach."
        )
    return lines


def _with_interval(value: float, low: float, high: float) -> str:
    return f"{value:.1%} (95% interval {low:.1%} to {high:.1%})"


def _rows(count: int, kind: str) -> str:
    return f"{count:,} {kind}row{'s' * (count != 1)}"


def _why_unknown(summary: Summary) -> str:
    sample, why = summary["sample"], "too few labels speak for them"
    if summary["unfair"]:
        why = "the labeled rows are no fair sample of them"
    elif sample["rows_needed"] and sample["audit"] + sample["assumed"]:
        why = f"{sample['unknown']:,} of them came after the labels"
    rows = summary["predicted"]
    return f"Predicted {rows:,} rows, with an accuracy that is not known, since {why}."


def _to_measure(summary: Summary) -> str:
    rows, left = summary["sample"]["rows_needed"], summary["predicted"]
    if summary["options"]["audit"] == 0:
        return "It takes audit rows to measure it, so run with --audit 0.25."
    if rows is None or not (summary["held_out"] or rows > LEAST_DRAWS):
        groups = ", in several groups" * bool(summary["options"]["group"])
        return f"To measure it, more classes need two labels or more{groups}."
    if rows < left:
        return f"Label {rows:,} more rows of the queue, by review_priority, to measure it."
    if left > LEAST_DRAWS:
        return f"To measure it before all have labels, run with --audit 1 and label {LEAST_DRAWS}."
    return "Too few rows are left to measure it, so label them all."


def _of_accepted(summary: Summary) -> list[str]:
    accept = summary["accept"]
    promise = f"{100 * accept['accuracy']:g}%"
    if not accept["rows"]:
        needed = accept["labels_needed"]
        return [
            f"The labels cannot vouch that any rows are {promise} right, so none is accepted. "
            + (
                f"About {needed:,} more rows of the queue would, if the confidence holds."
                if needed
                else "That takes audit rows, so run with --audit 0.5."
                if summary["options"]["audit"] == 0
                else "That would take labels for over half of the rows, so ask for less."
            )
        ]
    classes = sorted(accept["classes"], key=lambda each: each["accepted"] - each["rows"])
    held = "; ".join(
        f"{shorten(each['name'], 40)}: {each['accepted']:,} are accepted as it, and about "
        f"{each['rows']:,} ({each['interval'][0]:,} to {each['interval'][1]:,}) are of it"
        for each in classes[:MOST_CLASSES]
    )
    right = "right" + " in all tags" * bool(summary["micro_f1_interval"])
    more = f" summary.json has all {len(classes)} classes." * (len(classes) > MOST_CLASSES)
    return [
        f"{accept['rows']:,} of the {summary['predicted']:,} predicted rows can go unchecked: at "
        f"least {promise} of them should be {right}. They have no flag and a confidence of "
        f"{accept['confidence']:.3f} or more. See prediction_accepted.",
        f"Among those rows, by class: {held}.{more}",
    ]


def _of_search(search: Summary) -> str:
    line = f"Found {search['found']:,} rows of {shorten(search['class'], 60)!r}."
    if search["left"] is None:
        return f"{line} How many are left is not known yet."
    low, high = search["left_interval"]
    return f"{line} About {search['left']:,} are left (95% interval {low:,} to {high:,})."


def _of_gain(summary: Summary) -> list[str]:
    *earlier, now = summary["history"]
    if not earlier or now["gain"] is None:
        return []
    weighed = ", with all classes weighed alike" * bool(summary["options"]["balanced"])
    return [
        f"Going from {earlier[-1]['labels']:,} to {now['labels']:,} labels should have put right "
        f"{100 * now['gain']:.1f} more of every 100 predicted rows{weighed}."
    ]


def _to_stop(summary: Summary) -> str | None:
    since, search = summary["no_gain_since"], summary["find"]
    if not search:
        is_waiting = summary["accept"] and summary["accept"]["labels_needed"]
        said = f"More labels have stopped helping: under half a point gained since {since or 0:,}."
        return said if since and not is_waiting else None
    found, most = search["found"], search["left_interval"][1]
    if found and found >= NEARLY_ALL * (found + most):
        share = found / (found + most)
        return f"The search can stop: at least {share:.0%} of that class's rows are found."
    return since and (
        f"The search has run dry: the last {summary['labels'] - since:,} labels found none, though "
        f"up to {most:,} may be left."
    )

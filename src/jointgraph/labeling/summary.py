"""What `jointgraph label` prints."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from jointgraph.arrays import UNLABELED
from jointgraph.features.column_kinds import ColumnKinds
from jointgraph.labeling.folder import FILES
from jointgraph.tables.labels import LabeledTable
from jointgraph.tables.table import shorten

if TYPE_CHECKING:
    from jointgraph.labeling.comparison import Comparison
    from jointgraph.labeling.task import Result

_MOST_NAMES = 20


def of_input(data: LabeledTable, kinds: ColumnKinds) -> str:
    counts = np.bincount(data.y[data.y != UNLABELED])
    rows, labeled = len(data.y), counts.sum()
    return "\n".join(
        [
            f"{data.table.source}: {rows:,} rows, {labeled:,} labeled, {rows - labeled:,} to label",
            f"  classes: {_with_remarks(dict(zip(data.classes, map(str, counts), strict=True)))}",
            f"  used:    {_with_remarks(kinds.used)}",
            f"  ignored: {_with_remarks(kinds.ignored) or 'none'}",
        ]
    )


def of_result(result: "Result", folder: Path) -> str:
    lines = _of_comparison(result.comparison) if result.comparison else []
    flagged = {flag: rows.sum() for flag, rows in result.predictions.flags.items()}
    if counts := {flag: f"{count:,}" for flag, count in flagged.items() if count}:
        lines.append(f"Flagged: {_with_remarks(counts)}")
    return "\n".join([*lines, f"Wrote {', '.join(FILES)} to {folder}"])


def _of_comparison(comparison: "Comparison") -> list[str]:
    accuracy, width = comparison.accuracy, max(map(len, comparison.accuracies))
    low, high = accuracy.interval
    lines = [f"  {'':{width}}  accuracy  balanced"]
    lines += [
        f"  {name:{width}}  {each.plain:8.1%}  {each.balanced:8.1%}"
        for name, each in comparison.accuracies.items()
    ]
    return [
        f"Cross-validation on {len(comparison.folds.rows):,} labels:",
        *lines,
        f"Using the {comparison.chosen}: {comparison.reason}.",
        f"Accuracy, allowing for that choice: {accuracy.plain:.1%} "
        f"(95% interval {low:.1%} to {high:.1%}); balanced accuracy: {accuracy.balanced:.1%}",
    ]


def _with_remarks(remarks: dict[str, str]) -> str:
    shown = [f"{shorten(name, 40)} ({remark})" for name, remark in remarks.items()]
    more = f" and {len(shown) - _MOST_NAMES:,} more" if len(shown) > _MOST_NAMES else ""
    return ", ".join(shown[:_MOST_NAMES]) + more

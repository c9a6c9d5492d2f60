"""The HTML report: one file, with no script and nothing to fetch."""

from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from jointgraph import __version__
from jointgraph.arrays import UNLABELED
from jointgraph.features.table_features import joined_text
from jointgraph.labeling.layout import lay_out
from jointgraph.labeling.predictions import SUSPECT
from jointgraph.labeling.task import Result
from jointgraph.tables.table import shorten

MOST_SUSPECTS, MOST_TO_LABEL = 50, 20
COLORS = [
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#6f4fb3",
    "#8c6d31",
    "#9aae1f",
    "#173f4f",
]
OTHER_COLOR = "#a0a4ab"


def render_report(result: Result, warnings: list[str]) -> str:
    environment = Environment(
        loader=PackageLoader("jointgraph.labeling"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = lambda share, places=0: f"{share:.{places}%}"
    environment.filters["thousands"] = "{:,}".format
    environment.filters["shorten"] = shorten
    rows, predictions = _Rows(result), result.predictions
    classes = _classes(result)
    return environment.get_template("report.html").render(
        version=__version__,
        table=result.data.table,
        kinds=result.kinds,
        labeled=np.count_nonzero(result.data.y != UNLABELED),
        warnings=warnings,
        comparison=result.comparison,
        classes=classes,
        thresholds=_thresholds(result),
        picture=_picture(result, rows, [each["color"] for each in classes]),
        suspect_count=predictions.flags[SUSPECT].sum(),
        suspects=_suspects(result, rows),
        to_label=[rows.describe(row) for row in predictions.review_order[:MOST_TO_LABEL]],
        id_column=rows.id_column,
    )


class _Rows:
    """Describes a row so that a reader can find it and judge it."""

    def __init__(self, result: Result) -> None:
        self.result, self.table = result, result.data.table
        ids = (name for name, reason in result.kinds.ignored.items() if reason == "id")
        self.id_column = next(ids, None)
        self.texts = joined_text(self.table, result.model.featurizer.text_columns)

    def describe(self, row: int) -> dict[str, Any]:
        columns, predictions = self.table.columns, self.result.predictions
        cells = (f"{name}: {columns[name][row]}" for name in [*self.result.kinds.used][:12])
        return {
            "line": self.table.lines[row],
            "id": columns[self.id_column][row] if self.id_column else "",
            "content": (self.texts and self.texts[row]) or "; ".join(cells),
            "label": self.result.data.classes[predictions.labels[row]],
            "confidence": predictions.confidence[row],
            "flags": predictions.flags_of(row),
        }


def _classes(result: Result) -> list[dict[str, Any]]:
    names, y = result.data.classes, result.data.y
    given = np.bincount(y[y != UNLABELED], minlength=len(names))
    predicted = np.bincount(result.predictions.labels[y == UNLABELED], minlength=len(names))
    colors = dict(zip(np.argsort(-given - predicted, kind="stable"), COLORS, strict=False))
    confusion = np.zeros((len(names), len(names)), dtype=int)
    if result.comparison:
        confusion += result.comparison.accuracy.confusion
    errors = confusion - np.diag(confusion.diagonal())
    return [
        {
            "name": name,
            "color": colors.get(number, OTHER_COLOR),
            "given": given[number],
            "predicted": predicted[number],
            "held_out": confusion[number].sum(),
            "guessed": confusion[:, number].sum(),
            "right": confusion[number, number],
            "taken_for": [
                (names[other], errors[number, other])
                for other in np.argsort(-errors[number], kind="stable")[:3]
                if errors[number, other]
            ],
        }
        for number, name in enumerate(names)
    ]


def _thresholds(result: Result) -> list[dict[str, Any]]:
    """Say how many rows each bar on confidence lets through, and how held-out rows fared there."""
    if not result.comparison:
        return []
    probabilities, truth = result.comparison.probabilities, result.comparison.folds.truth
    held_out, right = result.model.confidence(probabilities), probabilities.argmax(axis=1) == truth
    predicted = result.predictions.confidence[result.data.y == UNLABELED]
    return [
        {
            "bar": bar,
            "rows": np.count_nonzero(predicted >= bar),
            "held_out": np.count_nonzero(held_out >= bar),
            "right": np.count_nonzero(right[held_out >= bar]),
        }
        for bar in (0.95, 0.9, 0.75, 0.5)
    ]


def _suspects(result: Result, rows: _Rows) -> list[dict[str, Any]]:
    if not result.comparison:
        return []
    guesses = result.comparison.probabilities.argmax(axis=1)
    suspects = [
        rows.describe(row) | {"suggestion": result.data.classes[guess]}
        for row, guess in zip(result.comparison.folds.rows, guesses, strict=True)
        if result.predictions.flags[SUSPECT][row]
    ]
    return sorted(suspects, key=lambda suspect: suspect["confidence"])[:MOST_SUSPECTS]


def _picture(result: Result, rows: _Rows, colors: list[str]) -> dict[str, Any]:
    labeled = result.data.y != UNLABELED
    layout = lay_out(result.graph.embedding_, result.graph.graph_, labeled)
    places = np.rint(15 + layout.positions * [870, 530]).astype(int).tolist()
    nodes = [
        rows.describe(row)
        | {"x": x, "y": y, "color": colors[result.predictions.labels[row]], "given": labeled[row]}
        for row, (x, y) in zip(layout.rows, places, strict=True)
    ]
    return {
        "nodes": sorted(nodes, key=lambda node: node["given"]),
        "edges": "".join("M{} {}L{} {}".format(*places[i], *places[j]) for i, j in layout.edges),
    }

"""The HTML report: one file, with no script and nothing to fetch."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from scipy import sparse

from jointgraph.arrays import UNLABELED, Graph, Indices, Labels
from jointgraph.features.blocks.text import joined_text
from jointgraph.features.column_kinds import TEXT
from jointgraph.graphs.given import undirected
from jointgraph.labeling.labeler import LabelingRound
from jointgraph.labeling.options import Job
from jointgraph.labeling.picture import draw
from jointgraph.labeling.predictions import SUSPECT, UNFAMILIAR, Predictions
from jointgraph.labeling.summary import of_links
from jointgraph.tables.table import listing, shorten

MOST_SUSPECTS, MOST_ROWS, TYPICAL_ROWS = 50, 10, 3
COLORS = [
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"),
    *("#d55e00", "#6f4fb3", "#8c6d31", "#9aae1f", "#173f4f"),
]
OTHER_COLOR = "#a0a4ab"


def render_report(job: Job, done: LabelingRound, rows: Predictions, summary: dict[str, Any]) -> str:
    environment = Environment(
        loader=PackageLoader("jointgraph.labeling"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = _percent
    environment.filters["thousands"] = "{:,}".format
    environment.filters["shorten"] = shorten
    environment.filters["verdict"] = of_links
    page = _Page(job, done, rows, summary)
    return environment.get_template("report.html").render(summary, page=page)


def _percent(share: float | None, places: int = 0) -> str:
    return "–" if share is None or np.isnan(share) else f"{share:.{places}%}"


@dataclass(frozen=True)
class _Page:
    """What the report shows beyond the summary."""

    job: Job
    done: LabelingRound
    rows: Predictions
    summary: dict[str, Any]

    @cached_property
    def id_column(self) -> str | None:
        if self.job.options.id:
            return self.job.data.table.find(self.job.options.id)
        return next((name for name, why in self.job.kinds.ignored.items() if why == "id"), None)

    @cached_property
    def _texts(self) -> list[str]:
        return joined_text(self.job.data.table, self.job.kinds.of_kind(TEXT))

    def describe(self, row: int) -> dict[str, Any]:
        """Describe a row so that a reader can find it and judge it."""
        table, names = self.job.data.table, [*self.rows.classes, ""]
        used = [*self.job.kinds.used][:12]
        cells = (f"{name}: {shorten(table.columns[name][row], 40)}" for name in used)
        return {
            "line": table.lines[row],
            "id": table.columns[self.id_column][row] if self.id_column else "",
            "content": (self._texts and self._texts[row])
            or "; ".join(cells)
            or self._linked_to(row),
            "label": names[self.rows.labels[row]],
            "runner_up": names[self.rows.runner_up[row]],
            "confidence": self.rows.confidence[row],
            "given": self.done.y[row] != UNLABELED,
            "flags": self.rows.flags_of(row),
        }

    @cached_property
    def _link_weights(self) -> Graph:
        assert self.job.links
        return undirected(self.job.links.matrix())

    def _linked_to(self, row: int) -> str:
        assert self.job.links
        ids = [self.job.links.ids[other] for other in self._link_weights[[row]].indices]
        return f"linked to {listing(ids, 5)}" if ids else "no links"

    @cached_property
    def doubtful_links(self) -> list[dict[str, Any]]:
        if self.job.links is None or self.done.estimator is None:
            return []
        scores = sparse.triu(self.done.estimator.edge_scores_, format="coo")
        return [
            {"score": scores.data[at], "ends": [self.describe(end[at]) for end in scores.coords]}
            for at in np.argsort(scores.data, kind="stable")[:MOST_ROWS]
        ]

    @cached_property
    def to_label(self) -> list[dict[str, Any]]:
        return [*map(self.describe, self.rows.review_order[:MOST_ROWS])]

    @cached_property
    def unfamiliar(self) -> list[dict[str, Any]]:
        order = self.rows.review_order
        return [*map(self.describe, order[self.rows.flags[UNFAMILIAR][order]][:MOST_ROWS])]

    @cached_property
    def suspects(self) -> list[dict[str, Any]]:
        rows = np.flatnonzero(self.rows.flags[SUSPECT])
        return [*map(self.describe, rows[np.argsort(self.rows.confidence[rows])][:MOST_SUSPECTS])]

    @cached_property
    def classes(self) -> list[dict[str, Any]]:
        """The worst first: by the mean of recall and precision, else by the rows' confidence."""
        predicted = self.job.data.y == UNLABELED

        def described(number: int, each: dict[str, Any]) -> dict[str, Any]:
            confidence = self.rows.confidence[predicted & (self.rows.labels == number)]
            mean = confidence.mean() if len(confidence) else None
            merit = ((each["recall"] or 0) + (each["precision"] or 0), mean or 0)
            return each | {"number": number, "confidence": mean, "merit": merit}

        classes = [described(*each) for each in enumerate(self.summary["classes"])]
        classes.sort(key=lambda each: each["merit"])
        colors = [*COLORS, *[OTHER_COLOR] * len(classes)]
        # A few classes keep their colours from round to round. Of many, the worst get them.
        is_few = len(classes) <= len(COLORS)
        return [
            each | {"color": colors[each["number"] if is_few else place]}
            for place, each in enumerate(classes)
        ]

    @cached_property
    def thresholds(self) -> list[dict[str, Any]]:
        """How many rows each bar on confidence lets through, and how held-out rows fared there."""
        held_out = self.done.held_out
        assert held_out is not None
        confidence = held_out.probabilities.max(axis=1)
        right = held_out.predicted == held_out.labels
        predicted = self.rows.confidence[self.job.data.y == UNLABELED]
        return [
            {
                "bar": bar,
                "rows": np.count_nonzero(predicted >= bar),
                "held_out": np.count_nonzero(confidence >= bar),
                "right": np.count_nonzero(right[confidence >= bar]),
            }
            for bar in (0.95, 0.9, 0.75, 0.5)
        ]

    @cached_property
    def _grouped(self) -> tuple[Labels, list[Indices]]:
        return self.done.structure.groups(len(COLORS))

    @cached_property
    def groups(self) -> list[dict[str, Any]]:
        group, members = self._grouped
        return [
            {
                "name": f"Group {number + 1}",
                "color": COLORS[number],
                "share": len(rows) / len(group),
                "typical": [*map(self.describe, rows[:TYPICAL_ROWS])],
            }
            for number, rows in enumerate(members)
        ]

    @cached_property
    def picture(self) -> dict[str, Any]:
        labeler, structure = self.done.labeler, self.done.structure
        if (estimator := self.done.estimator) is not None:
            rows: Indices = np.arange(len(self.done.y))
            points, graph = estimator.embedding_, estimator.graph_
        else:
            rows, points, graph = structure.rows, structure.positions, structure.graph
        if labeler:
            color_of = {each["number"]: each["color"] for each in self.classes}
            colors = [color_of[label] for label in self.rows.labels[rows]]
        else:
            colors = [COLORS[group] for group in self._grouped[0]]
        labeled = self.done.y[rows] != UNLABELED
        drawn = draw(points, graph, labeled)
        places = np.rint(15 + drawn.positions * [870, 530]).astype(int).tolist()
        nodes = [
            self.describe(rows[at]) | {"x": x, "y": y, "color": colors[at]}
            for at, (x, y) in zip(drawn.rows, places, strict=True)
        ]
        return {
            "nodes": sorted(nodes, key=lambda node: node["given"]),
            "edges": "".join("M{} {}L{} {}".format(*places[i], *places[j]) for i, j in drawn.edges),
        }

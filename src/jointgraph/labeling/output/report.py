"""The HTML report: one file, with no script and nothing to fetch."""

from base64 import b64encode
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from scipy import sparse

from jointgraph.arrays import UNLABELED, Indices, Labels
from jointgraph.labeling.output import sentences
from jointgraph.labeling.output.content import Content
from jointgraph.labeling.output.next_rows import hidden_rows
from jointgraph.labeling.output.picture import draw
from jointgraph.labeling.output.predictions import UNFAMILIAR, Predictions
from jointgraph.labeling.output.traits import traits
from jointgraph.labeling.reading.request import RoundRequest
from jointgraph.labeling.round.labeling_round import BY_LABELS, BY_TUNED, LabelingRound
from jointgraph.methods.hints.vote import BY_HINTS, TAUGHT_BY_HINTS, WITHOUT_HINTS
from jointgraph.methods.tags.asking import BY_CLASS
from jointgraph.methods.tags.regressions import BY_NAMES, SELF_TRAINING
from jointgraph.methods.tags.views import POSITION, SIMILAR
from jointgraph.tables.table import shorten

MOST_SUSPECTS, MOST_ROWS, TYPICAL_ROWS = 50, 10, 3
COLORS = [
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"),
    *("#d55e00", "#6f4fb3", "#8c6d31", "#9aae1f", "#173f4f"),
]
OTHER_COLOR = "#a0a4ab"
THUMBNAIL_SIDE = 96
IN_PLAIN_WORDS = {
    "joint graph with feedback": "Similar rows, by a similarity that its own guesses refine",
    "joint graph with self-training": "Similar rows, learning also from its surest guesses",
    "joint graph": "Similar rows, by a similarity learned from the labels",
    "graph of the main directions": "Similar rows, by the main patterns in the data",
    "thin graph": "Chains of the very closest rows",
    "linear model of the main directions": "A weighted sum of the main patterns",
    "linear model of all directions": "A weighted sum of every feature",
    "linear model of the input": "A weighted sum of the features, whatever their clusters",
    "trees": "Decision trees on the columns",
    "features alone": "The columns, without the links",
    "smoothed over the refined links": "Each row blended with its believable links",
    "smoothed over the links": "Each row blended with all its links",
    "labels spread over the links": "Labels passed along the links",
    "trees on the neighbours": "Decision trees on a row and its linked rows",
    "network on the labels": "A small neural network on the labels around a row",
    BY_TUNED: "Similar texts, by an encoder that was trained on the labels",
    BY_HINTS: "A row's own hints, allowing for each source's mistakes",
    TAUGHT_BY_HINTS: "What the hints of similar rows say",
    WITHOUT_HINTS: "The labels, without the hints",
    SIMILAR: "A weighted sum of the features of the rows around it",
    SELF_TRAINING: "A weighted sum of the features, learning also from its own guesses",
    POSITION: "Where a row lies among the links",
    BY_CLASS: "Similar rows and trees, which guess one tag and those that go with it",
    BY_NAMES: "Likeness to the classes' names",
    BY_LABELS: "The labels, without the names",
}
"""How each expert judges a row."""


def render_report(
    request: RoundRequest, done: LabelingRound, rows: Predictions, summary: dict[str, Any]
) -> str:
    environment = Environment(
        loader=PackageLoader("jointgraph.labeling.output"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = _percent
    environment.filters["thousands"] = "{:,}".format
    environment.filters["shorten"] = shorten
    environment.filters["of_links"] = sentences.of_links
    environment.filters["in_plain_words"] = IN_PLAIN_WORDS.get
    page = _Page(request, done, rows, summary)
    return environment.get_template("report.html").render(summary, page=page)


def _percent(share: float | None, places: int = 0) -> str:
    return "–" if share is None or np.isnan(share) else f"{share:.{places}%}"


@dataclass(frozen=True)
class _Page:
    """What the report shows beyond the summary."""

    request: RoundRequest
    done: LabelingRound
    rows: Predictions
    summary: dict[str, Any]

    @cached_property
    def content(self) -> Content:
        return Content(self.request)

    @cached_property
    def _hidden(self) -> set[int]:
        return hidden_rows(self.rows)

    @cached_property
    def _runners_up(self) -> list[str]:
        return self.rows.named(self.rows.runner_up)

    def describe(self, row: int) -> dict[str, Any]:
        """Describe a row so that a reader can find it and judge it."""
        table, id_column = self.request.data.table, self.content.id_column
        return {
            "line": table.lines[row],
            "id": table.columns[id_column][row] if id_column else "",
            "content": self.content.brief(row),
            "row": row,
            "label": "" if row in self._hidden else self.rows.names[row],
            "runner_up": self._runners_up[row],
            "confidence": self.rows.confidence[row],
            "given": self.done.y[row] != UNLABELED,
            "flags": self.rows.flags_of(row),
            "is_audit": row in self._hidden,
        }

    def thumbnail(self, row: int) -> str | None:
        picture = self.content.thumbnail(row, THUMBNAIL_SIDE)
        return f"data:image/jpeg;base64,{b64encode(picture).decode()}" if picture else None

    @cached_property
    def _class_traits(self) -> dict[int, list[str]]:
        rows = np.argsort(self.request.data.table.ranks)
        return traits(self.request.data.table, self.request.kinds, rows, self.rows.leading[rows])

    @cached_property
    def doubtful_links(self) -> list[dict[str, Any]]:
        if self.request.links is None or self.done.estimator is None:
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
        return [*map(self.describe, self.rows.suspects[:MOST_SUSPECTS])]

    @cached_property
    def classes(self) -> list[dict[str, Any]]:
        """The worst first: by the mean of recall and precision, else by the rows' confidence."""
        predicted = self.rows.has.T & (self.request.data.y == UNLABELED)

        def described(number: int, each: dict[str, Any]) -> dict[str, Any]:
            confidence = self.rows.confidence[predicted[number]]
            mean = confidence.mean() if len(confidence) else None
            merit = ((each["recall"] or 0) + (each["precision"] or 0), mean or 0)
            marks = self._class_traits.get(number, [])
            return each | {"number": number, "confidence": mean, "merit": merit, "traits": marks}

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
    def _grouped(self) -> tuple[Labels, list[Indices]]:
        return self.done.landmark_graph.groups(len(COLORS))

    @cached_property
    def groups(self) -> list[dict[str, Any]]:
        group, members = self._grouped
        marks = traits(
            self.request.data.table, self.request.kinds, self.done.landmark_graph.rows, group
        )
        return [
            {
                "name": f"Group {number + 1}",
                "color": COLORS[number],
                "share": len(rows) / len(group),
                "traits": marks.get(number, []),
                "typical": [*map(self.describe, rows[:TYPICAL_ROWS])],
            }
            for number, rows in enumerate(members)
        ]

    @cached_property
    def picture(self) -> dict[str, Any]:
        labeler, landmark_graph = self.done.labeler, self.done.landmark_graph
        if (estimator := self.done.estimator) is not None:
            rows: Indices = np.arange(len(self.done.y))
            points, graph = estimator.embedding_, estimator.graph_
        else:
            rows, points, graph = (
                landmark_graph.rows,
                landmark_graph.positions,
                landmark_graph.graph,
            )
        if labeler:
            color_of = {each["number"]: each["color"] for each in self.classes}
            colors = [color_of.get(label, OTHER_COLOR) for label in self.rows.leading[rows]]
        else:
            colors = [COLORS[group] for group in self._grouped[0]]
        labeled = self.done.y[rows] != UNLABELED
        drawn = draw(points, graph, labeled)
        places = np.rint(15 + drawn.positions * [870, 530]).astype(int).tolist()
        colors = [
            OTHER_COLOR if r in self._hidden else c
            for r, c in zip(rows.tolist(), colors, strict=True)
        ]
        nodes = [
            self.describe(rows[at]) | {"x": x, "y": y, "color": colors[at]}
            for at, (x, y) in zip(drawn.rows, places, strict=True)
        ]
        return {
            "nodes": sorted(nodes, key=lambda node: node["given"]),
            "edges": "".join("M{} {}L{} {}".format(*places[i], *places[j]) for i, j in drawn.edges),
        }

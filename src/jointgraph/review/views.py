"""What the page shows, as JSON: a row to label, lists of rows, and the state of the review."""

from typing import Any

import numpy as np

from jointgraph.arrays import Indices
from jointgraph.features.boilerplate import has_markup, without_markup
from jointgraph.features.column_kinds import IMAGE, TEXT
from jointgraph.labeling.output import sentences
from jointgraph.review.state import ReviewState

NEAREST, MOST_LINKED, BRIEF, READABLE = 4, 8, 240, 20_000

View = dict[str, Any]


class Views:
    def __init__(self, state: ReviewState) -> None:
        self.state = state

    def card(self, row: int) -> View:
        state, data, used = self.state, self.state.request.data, self.state.request.kinds.used
        cells = {name: each[row] for name, each in data.table.columns.items() if name != data.label}
        texts = {name: cells.pop(name) for name in [*cells] if used.get(name) == TEXT}
        linked = sorted(state.content.linked(row), key=lambda r: not state.labels.is_labeled[r])
        card = self._brief(row) | {
            "texts": [[name, text, _without_markup(text)] for name, text in texts.items()],
            "cells": [*cells.items()],
            "flags": [flag for flag, rows in state.flags().items() if rows[row]],
            "likely": self._likely(row),
            "nearest": [*map(self._brief, self._nearest(row))],
            "linked": [*map(self._brief, linked[:MOST_LINKED])],
            "links": len(linked),
            "tags": state.labels.classes_in(state.labels.names[row]),
            "fitted": state.fit is not None,
            "audit": None,
        }
        if not state.is_audit(row):
            return card
        shown = [cell for cell in cells.items() if cell[0] not in state.request.kinds.hints]
        return card | {"audit": sentences.WHY_HIDDEN, "nearest": [], "cells": shown}

    def rows(self, rows: Indices, count: int, suggest: bool = False) -> View:
        flags = {} if suggest else self.state.flags()
        shown = [
            self._brief(row)
            | {"flags": [flag for flag in flags if flags[flag][row]]}
            | {"likely": self._predicted(row) if suggest else []}
            for row in rows[:count].tolist()
        ]
        return {"rows": shown, "total": len(rows)}

    def status(self) -> View:
        state, labels, refitter = self.state, self.state.labels, self.state.refitter
        changes = labels.class_list.changes
        status = {
            "table": state.request.table_name,
            "source": state.request.data.table.source,
            "unit": state.request.data.table.unit,
            "rows": len(labels.names),
            "labels": int(labels.is_labeled.sum()),
            "classes": [{"name": name, "labels": labels.counts[name]} for name in labels.classes],
            "has_tags": bool(labels.syntax),
            "keys": labels.class_list.keys,
            "change": changes[-1]._asdict() if changes else None,
            "flags": {flag: int(rows.sum()) for flag, rows in state.flags().items()},
            "busy": refitter.is_busy,
            "tuning": refitter.is_tuning,
            "saved": refitter.is_saved,
            "fault": refitter.fault,
            "fit": None,
        }
        if fit := state.fit:
            shown: tuple[str, ...] = (
                "labels",
                "accuracy",
                "interval",
                "history",
                "classes",
                "verdict",
            )
            shown += ("micro_f1", "micro_f1_interval")
            status["fit"] = {key: fit.summary[key] for key in shown} | {
                "warnings": refitter.notices + fit.summary["warnings"],
                "hints": [*map(self._source, fit.summary["hints"])],
            }
        return status

    def _source(self, source: View) -> View:
        rows = [each["row"] for each in source["doubted"] if not self.state.is_audit(each["row"])]
        shown = [self._brief(row) | {"likely": self._predicted(row)} for row in rows]
        return source | {"doubted": shown}

    def _brief(self, row: int) -> View:
        content = " ".join(self.state.content.brief(row)[: 4 * BRIEF].split())
        return {
            "row": row,
            "line": self.state.request.data.table.lines[row],
            "content": content[:BRIEF] + "…" * (len(content) > BRIEF),
            "label": self.state.labels.names[row],
            "picture": bool(self.state.request.kinds.of_kind(IMAGE)),
        }

    def _predicted(self, row: int) -> list[View]:
        return [each for each in self._likely(row) if each["predicted"]]

    def _likely(self, row: int) -> list[View]:
        """Until the first fit is in, the folder's own prediction stands in."""
        state, fit = self.state, self.state.fit
        if state.is_audit(row) or (fit and np.isnan(fit.chances[row]).any()):
            return []
        names = state.labels.classes_in(state.guesses.get(state.request.keys[row], ""))
        chances, count = [], len(names)
        if fit:
            names = [fit.summary["classes"][each]["name"] for each in fit.likely[row]]
            chances, count = fit.chances[row].tolist(), int(fit.n_predicted[row])
        found: dict[str | None, View] = {}
        for place, name in enumerate(map(state.class_now, names)):
            chance = chances[place] if place < len(chances) else None
            found.setdefault(name, {"name": name, "chance": chance, "predicted": place < count})
        return [each for name, each in found.items() if name]

    def _nearest(self, row: int) -> list[int]:
        fit = self.state.fit
        if fit is None or fit.positions is None:
            return []
        labeled = np.flatnonzero(self.state.labels.is_labeled)
        labeled = labeled[labeled != row]
        distances = np.square(fit.positions[labeled] - fit.positions[row]).sum(axis=1)
        return labeled[np.argsort(distances)[:NEAREST]].tolist()


def _without_markup(text: str) -> str | None:
    return without_markup(text[:READABLE]) if has_markup(text[:READABLE]) else None

"""What the page shows, as JSON: a row to label, the suspect labels, and the state of the fit."""

from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED
from jointgraph.features.boilerplate import without_markup
from jointgraph.features.column_kinds import IMAGE, TEXT
from jointgraph.labeling.output import sentences
from jointgraph.review.state import ReviewState
from jointgraph.tables.labels import class_key
from jointgraph.tables.table import shorten

NEAREST, MOST_LINKED, MOST_COLUMNS, MOST_SUSPECTS, MOST_CHARACTERS = 4, 8, 60, 50, 20_000

View = dict[str, Any]


class Views:
    def __init__(self, state: ReviewState) -> None:
        self.state = state

    def card(self, row: int) -> View:
        table, used, fit = (
            self.state.request.data.table,
            self.state.request.kinds.used,
            self.state.fit,
        )
        cells = {
            name: table.columns[name][row]
            for name in table.columns
            if name != self.state.request.data.label
        }
        texts = [name for name in cells if used.get(name) == TEXT]
        others = sorted(
            (n for n in cells if n not in texts and cells[n]), key=lambda n: n not in used
        )
        linked = sorted(
            self.state.content.linked(row), key=lambda other: self.state.y[other] == UNLABELED
        )
        card = self._brief(row) | {
            "texts": [[name, _readable(cells[name])] for name in texts],
            "cells": [[name, shorten(cells[name], 200)] for name in others[:MOST_COLUMNS]],
            "flags": [flag for flag, rows in fit.flags.items() if rows[row]] if fit else [],
            "likely": self._likely(row),
            "nearest": [*map(self._brief, self._nearest(row))],
            "linked": [*map(self._brief, linked[:MOST_LINKED])],
            "links": len(linked),
            "fitted": fit is not None,
            "audit": None,
        }
        hidden = {"audit": sentences.WHY_HIDDEN, "nearest": [], "flags": []}
        return card | hidden if self.state.is_audit(row) else card

    def suspects(self) -> list[View]:
        rows = self.state.suspects()[:MOST_SUSPECTS].tolist()
        return [self._brief(row) | {"likely": self._likely(row)[:1]} for row in rows]

    def status(self) -> View:
        state, refitter = self.state, self.state.refitter
        status = {
            "table": self.state.request.table_name,
            "rows": len(state.y),
            "labels": int(np.count_nonzero(state.y != UNLABELED)),
            "classes": state.offered(),
            "suspects": len(state.suspects()),
            "busy": refitter.is_busy,
            "fault": refitter.fault,
            "fit": None,
        }
        if fit := state.fit:
            shown = ("labels", "accuracy", "interval", "history", "classes", "verdict")
            status["fit"] = {key: fit.summary[key] for key in shown} | {
                "warnings": refitter.notices + fit.summary["warnings"],
            }
        return status

    def _brief(self, row: int) -> View:
        return {
            "row": row,
            "content": shorten(self.state.content.brief(row), 240),
            "label": self.state.label_of(row),
            "picture": bool(self.state.request.kinds.of_kind(IMAGE)),
        }

    def _likely(self, row: int) -> list[View]:
        """Until the first fit is in, the folder's own prediction stands in."""
        if self.state.is_audit(row):
            return []
        offered = {class_key(name): name for name in self.state.offered()}
        if fit := self.state.fit:
            pairs = zip(fit.likely[row].tolist(), fit.chances[row].tolist(), strict=True)
            found = [(fit.summary["classes"][c]["name"], p) for c, p in pairs if not np.isnan(p)]
        else:
            found = [
                (
                    self.state.guesses.get(self.state.request.keys[row], self.state.label_of(row)),
                    None,
                )
            ]
        return [
            {"name": offered[class_key(n)], "chance": p}
            for n, p in found
            if class_key(n) in offered
        ]

    def _nearest(self, row: int) -> list[int]:
        fit = self.state.fit
        if fit is None or fit.positions is None:
            return []
        labeled = np.setdiff1d(np.flatnonzero(self.state.y != UNLABELED), row, assume_unique=True)
        distances = np.square(fit.positions[labeled] - fit.positions[row]).sum(axis=1)
        return labeled[np.argsort(distances)[:NEAREST]].tolist()


def _readable(cell: str) -> str:
    text = without_markup(cell[:MOST_CHARACTERS])
    return text + f"… (the first {MOST_CHARACTERS:,} characters)" * (len(cell) > MOST_CHARACTERS)

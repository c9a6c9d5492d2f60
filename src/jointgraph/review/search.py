"""Find rows by their text, their class, a flag, or their link to another row."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np

from jointgraph.arrays import Indices
from jointgraph.review.state import ReviewState
from jointgraph.tables.table import Table

_MARKS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f]")
"""Accents, and what cannot be seen."""


class Query(NamedTuple):
    text: str = ""
    """Words that the row's cells must all hold."""
    label: str = ""
    among: str = ""
    """`labeled`, `unlabeled`, or all rows."""
    flag: str = ""
    linked_to: int | None = None


class RowSearch:
    def __init__(self, state: ReviewState) -> None:
        self.state = state
        self._table: Table | None = None
        self._texts: list[str] = []

    def __call__(self, query: Query) -> Indices:
        """Return the rows, the last that was answered first."""
        labels, flags = self.state.labels, self.state.flags()
        kinds = {"labeled": labels.is_labeled, "unlabeled": ~labels.is_labeled}
        kept = kinds.get(query.among, np.ones_like(labels.is_labeled))
        if query.label:
            kept = kept & labels.having(query.label)
        if query.flag:
            kept = kept & flags.get(query.flag, False)
        rows = np.flatnonzero(kept)
        if query.linked_to is not None:
            rows = rows[np.isin(rows, self.state.content.linked(query.linked_to))]
        for word in _plain(query.text).split():
            texts = self._row_texts()
            rows = np.array([row for row in rows.tolist() if word in texts[row]], int)
        return rows[np.argsort(-labels.times[rows], kind="stable")]

    def _row_texts(self) -> list[str]:
        data = self.state.request.data
        if self._table is not data.table:
            columns = (cells for name, cells in data.table.columns.items() if name != data.label)
            self._texts = [_plain(" ".join(row)) for row in zip(*columns, strict=True)]
            self._table = data.table
        return self._texts


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _MARKS.sub("", unicodedata.normalize("NFKD", text.casefold()))

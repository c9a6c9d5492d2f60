"""Leave out the columns that were filled in while labeling, such as who did it and how fast."""

import logging
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from jointgraph.arrays import UNLABELED, Mask
from jointgraph.features.column_kinds import ColumnKinds
from jointgraph.labeling.reading.options import Options
from jointgraph.labeling.reading.remembered import with_roles
from jointgraph.tables.labels import LabeledTable
from jointgraph.tables.table import name_key

log = logging.getLogger(__name__)

LEAST_ROWS = 10
_BLANKS = {"", "0", "0.0", "false", "False", "FALSE", "[]"}
"""What a labeling tool writes in its own columns for a row that nobody has seen."""


def is_filled(cells: list[str]) -> Mask:
    return ~np.fromiter(map(_BLANKS.__contains__, map(str.strip, cells)), bool, len(cells))


def without_label_notes(
    kinds: ColumnKinds, data: LabeledTable, options: Options, asked: Collection[int]
) -> ColumnKinds:
    """Such a column predicts the labels that came with the table, and says nothing of other rows.

    `asked` are the rows that got their labels later.
    """
    unlabeled = np.flatnonzero(data.y == UNLABELED)
    labeled = np.setdiff1d(np.flatnonzero(data.y != UNLABELED), np.array([*asked], int))
    told = with_roles(options)
    notes = [
        name
        for name, cells in data.table.columns.items()
        if name in kinds.used and name_key(name) not in told
        if min(len(labeled), len(unlabeled)) >= LEAST_ROWS
        if all(cells[row].strip() in _BLANKS for row in unlabeled)
        if is_filled(cells)[labeled].mean() > 0.5
    ]
    if not 0 < len(notes) < len(kinds.used):
        return kinds
    for name in notes:
        message = "The column %r may give the label away, and is ignored: only labeled rows fill it"
        log.warning(message, name)
    used = {name: kind for name, kind in kinds.used.items() if name not in notes}
    ignored = kinds.ignored | dict.fromkeys(notes, "filled only beside labels")
    return replace(kinds, used=used, ignored=ignored)

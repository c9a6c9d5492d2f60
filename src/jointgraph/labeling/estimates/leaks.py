"""Warn of columns that give the label away, and so make the accuracy look better than it is."""

import logging
import re
from collections import Counter, defaultdict

import numpy as np

from jointgraph.arrays import UNLABELED, Labels, Vector
from jointgraph.features.column_kinds import HINT, NUMERIC, TEXT, VECTOR, ColumnKinds
from jointgraph.features.profiles import evenly
from jointgraph.labeling.reading.label_notes import is_filled
from jointgraph.tables.labels import LabeledTable
from jointgraph.tables.numbers import read_numbers
from jointgraph.tables.table import fold

log = logging.getLogger(__name__)

MIN_LABELS = 10
MAX_ROWS, FEW_ROWS = 2_000, 500
ERRORS_LEFT = 0.05
"""A column is suspect if, alone, it leaves this share of a constant guess's errors, or less."""


def warn_of_leaks(data: LabeledTable, kinds: ColumnKinds) -> None:
    read = kinds.used | dict.fromkeys(kinds.hints, HINT)
    for name, kind in read.items():
        alone = [*kinds.used] == [name]
        cause = _cause(data, name, kind, alone)
        if cause and not alone:
            log.warning(
                "The column %r may give the label away: %s. If it is not known before a row is "
                "labeled, run again with --ignore %r",
                name,
                cause,
                name,
            )
        elif cause:
            log.warning(
                "The column %r may give the label away: %s. Check that the unlabeled rows are "
                "written like the labeled ones",
                name,
                cause,
            )


def _cause(data: LabeledTable, name: str, kind: str, alone: bool) -> str | None:
    labeled = data.y != UNLABELED
    if labeled.sum() < MIN_LABELS or np.ptp(data.y[labeled]) == 0:
        return None
    column, rows = data.table.columns[name], np.flatnonzero(labeled)
    rows, others = rows[:: 1 + len(rows) // MAX_ROWS], evenly(np.flatnonzero(~labeled), FEW_ROWS)
    cells, rest = ([column[row] for row in each.tolist()] for each in (rows, others))
    if rest and is_filled(cells).mean() > 0.5 and is_filled(rest).mean() < 0.05:
        return "it is filled in labeled rows and hardly ever in others"
    if kind == VECTOR:
        return None

    y, cells = data.y[rows], cells if kind == NUMERIC else [*map(fold, cells)]
    guesses = {"spells out": _class_named_in(cells, data.classes)} if kind == TEXT else {}
    # To predict the label is what the only feature is there for.
    if kind == NUMERIC and not alone:
        values = read_numbers(data.table, name, quiet=True)[rows]
        guesses["alone predicts"] = _class_of_nearest_value(values, y)
    elif not alone:  # a few long phrases, such as the names of teams, are read as text
        guesses["alone predicts"] = _class_of_equal_cells(cells, y)
    for how, guess in guesses.items():
        errors = np.count_nonzero(guess != y)
        if errors < ERRORS_LEFT * (len(y) - np.bincount(y).max()):
            return f"it {how} {len(y) - errors} of {len(y)} labels"
    return None


def _class_named_in(texts: list[str], classes: list[str]) -> Labels:
    numbers = {fold(name): number for number, name in enumerate(classes)}
    names = "|".join(map(re.escape, sorted(numbers, key=len, reverse=True)))
    pattern = re.compile(rf"(?<!\w)({names})(?!\w)")
    return np.array(
        [numbers[found[0]] if (found := pattern.search(text)) else UNLABELED for text in texts]
    )


def _class_of_equal_cells(cells: list[str], y: Labels) -> Labels:
    """Guess each row's class from the other rows with the same cell."""
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    for cell, label in zip(cells, y, strict=True):
        votes[cell][label] += 1
    sizes = np.bincount(y)
    guesses = []
    for cell, label in zip(cells, y, strict=True):
        others = votes[cell] - Counter([label])
        # No column could predict the only label of a class, so that is not held against it.
        alone = label if sizes[label] == 1 else UNLABELED
        guesses.append(others.most_common(1)[0][0] if others else alone)
    return np.array(guesses)


def _class_of_nearest_value(values: Vector, y: Labels) -> Labels:
    """Guess each row's class from the other row that is closest in value."""
    # Ties go in random order: in a file sorted by class, a row's neighbours would tell its class.
    order = np.lexsort((np.random.default_rng(0).random(len(y)), values))
    gaps = np.nan_to_num(np.diff(values[order]), nan=np.finfo(float).max)
    before_is_closer = np.r_[np.inf, gaps] <= np.r_[gaps, np.inf]
    guesses = np.empty_like(y)
    guesses[order] = y[order][np.arange(len(y)) + np.where(before_is_closer, -1, 1)]
    return np.where(np.bincount(y)[y] == 1, y, guesses)

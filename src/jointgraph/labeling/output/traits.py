"""The words and the columns' values that mark each of several sets of rows."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from jointgraph.arrays import Indices, Labels
from jointgraph.features.blocks.text import joined_text
from jointgraph.features.column_kinds import CATEGORY, NUMERIC, TEXT, ColumnKinds
from jointgraph.tables.numbers import some_numbers
from jointgraph.tables.table import Table, fold, shorten

MOST_ROWS, READ_CHARACTERS, SHOWN = 5000, 1000, 6
LEAST_RATIO, LEAST_DEVIATIONS = 1.5, 4
"""A trait is this many times as common inside as outside, and this far beyond chance."""
SHORT_WORTH = 0.5
"""Of a word of up to three letters, which seldom tells a reader much."""


def traits(table: Table, kinds: ColumnKinds, rows: Indices, sets: Labels) -> dict[int, list[str]]:
    """Return the clearest traits by their correlation with a set. `sets` has one for each row."""
    step = 1 + len(rows) // MOST_ROWS
    rows, sets = rows[::step], sets[::step]
    found = [*_columns(table, kinds, rows)]
    if not any(len(names) for names, _ in found):
        return {}
    # A word may be in several columns.
    names, same = np.unique(np.concatenate([names for names, _ in found]), return_inverse=True)
    merging = sparse.csr_array((np.ones(len(same)), (np.arange(len(same)), same)))
    has = sparse.hstack([marks for _, marks in found], format="csr") @ merging > 0
    overall, marks = has.sum(axis=0) / len(rows), {}
    worth = np.array([SHORT_WORTH if len(name) <= len("“the”") else 1 for name in names])
    for each in np.unique(sets).tolist():
        share, inside = np.mean(sets == each), has[sets == each].mean(axis=0)
        spread = np.sqrt(share * (1 - share) * overall * (1 - overall)) + 1e-12
        correlation = share * (inside - overall) / spread
        is_clear = correlation * np.sqrt(len(rows)) > LEAST_DEVIATIONS
        is_clear &= inside * (1 - share) > LEAST_RATIO * (overall - share * inside)
        is_clear &= inside * share * len(rows) > 2.5  # three rows or more
        best = np.argsort(-worth * correlation, kind="stable")
        marks[each] = names[best[is_clear[best]][:SHOWN]].tolist()
    return marks


def _columns(table: Table, kinds: ColumnKinds, rows: Indices) -> Iterator[tuple[Any, Any]]:
    """Yield a column's traits, and rows × traits that mark who has each."""
    words = CountVectorizer().build_analyzer()
    counter = CountVectorizer(analyzer=lambda text: [f"“{word[:30]}”" for word in words(text)])
    for name, kind in kinds.used.items():
        short = shorten(name, 30)
        if kind == NUMERIC:
            values = some_numbers(table, name, rows)
            known = values[~np.isnan(values)]
            middle = float(np.median(known)) if len(known) else 0
            sides = sparse.csr_array(np.c_[values < middle, values > middle])
            yield [f"low {short}", f"high {short}"], sides
        elif kind in (TEXT, CATEGORY):
            sample = replace(table, columns={name: table.columns[name]}).of_rows(rows)
            if kind == CATEGORY:
                places = {cell: n for n, cell in enumerate(dict.fromkeys(sample.columns[name]))}
                marks = sparse.eye_array(len(places), format="csr")
                names = [f"{short}: {shorten(fold(cell), 30) or 'empty'}" for cell in places]
                yield names, marks[np.array([*map(places.get, sample.columns[name])])]
            elif any(
                map(words, texts := [t[:READ_CHARACTERS] for t in joined_text(sample, [name])])
            ):
                marks = sparse.csr_array(counter.fit_transform(texts))
                yield counter.get_feature_names_out().astype(str), marks

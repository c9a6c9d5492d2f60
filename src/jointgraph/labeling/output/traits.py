"""The words and the columns' values that mark each of several sets of rows."""

from collections.abc import Iterator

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
    columns = [[[]] * len(rows), *_columns(table, kinds, rows)]
    found = [[trait for cell in row for trait in cell] for row in zip(*columns, strict=True)]
    if not any(found):
        return {}
    counter = CountVectorizer(analyzer=list, binary=True)
    has, names = sparse.csr_array(counter.fit_transform(found)), counter.get_feature_names_out()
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


def _columns(table: Table, kinds: ColumnKinds, rows: Indices) -> Iterator[list[list[str]]]:
    """Yield each cell's traits, a column at a time."""
    words, sample = CountVectorizer().build_analyzer(), table.of_rows(rows)
    for name, kind in kinds.used.items():
        short = shorten(name, 30)
        if kind == TEXT:
            texts = (text[:READ_CHARACTERS] for text in joined_text(sample, [name]))
            yield [[f"“{word[:30]}”" for word in words(text)] for text in texts]
        elif kind == CATEGORY:
            yield [[f"{short}: {shorten(fold(c), 30) or 'empty'}"] for c in sample.columns[name]]
        elif kind == NUMERIC:
            values = some_numbers(table, name, rows)
            known = values[~np.isnan(values)]
            middle = float(np.median(known)) if len(known) else 0
            yield [
                [f"low {short}"] * (v < middle) + [f"high {short}"] * (v > middle)
                for v in values.tolist()
            ]

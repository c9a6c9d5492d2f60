"""Turn a table's columns into one matrix. Labels play no part."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from jointgraph.arrays import Mask, Matrix, Vector
from jointgraph.errors import InputError
from jointgraph.features.column_kinds import (
    CATEGORY,
    NUMERIC,
    TEXT,
    VECTOR,
    ColumnKinds,
    choose_columns,
)
from jointgraph.features.tabular import Scaling, common_categories, one_hot
from jointgraph.features.text import TextFeaturizer, fit_text
from jointgraph.features.vector_columns import read_vector_column
from jointgraph.tables.numbers import read_numbers
from jointgraph.tables.table import Table, listing, tidy

log = logging.getLogger(__name__)


class Features(NamedTuple):
    matrix: Matrix
    empty_text: Mask
    """The rows whose text is empty or has no known word."""


@dataclass(frozen=True)
class TableFeaturizer:
    text_columns: list[str]
    text: TextFeaturizer | None
    scalings: dict[str, Scaling]
    categories: dict[str, list[str]]
    weight: float
    """What all features but the text's are multiplied by."""
    vector_columns: dict[str, tuple[list[float], float]] = field(default_factory=dict)
    """For each vector column, the mean that fills its gaps and the spread that divides it."""

    @classmethod
    def fit(
        cls,
        table: Table,
        kinds: ColumnKinds,
        vectors: Path | None = None,
        encoder: str | None = None,
        *,
        n_classes: int | None = None,
        prompt: str | None = None,
        revision: str | None = None,
    ) -> tuple[Self, Features]:
        """Return the featuriser, and the features of `table`."""
        if encoder is None and (prompt, revision) != (None, None):
            raise InputError(
                "A prompt or a revision belongs to an encoder. Name one with --encoder."
            )
        numbers = {name: read_numbers(table, name) for name in kinds.of_kind(NUMERIC)}
        numbers |= {name: read_vector_column(table, name) for name in kinds.of_kind(VECTOR)}
        for name, values in numbers.items():
            if np.isnan(values).all():
                raise InputError(f"{table.source}: the column {name!r} holds no number. Ignore it.")
        text_columns = kinds.of_kind(TEXT)
        text = None
        embedded: Matrix = np.empty((len(table), 0))
        if text_columns:
            text, embedded = fit_text(
                joined_text(table, text_columns),
                vectors,
                encoder,
                n_classes=n_classes,
                prompt=prompt,
                revision=revision,
            )
        elif vectors or encoder:
            raise InputError(
                f"{table.source} has no text column for --{'vectors' if vectors else 'encoder'} "
                "to work on. Name one with --text."
            )
        fitted = cls(
            text_columns,
            text,
            {name: Scaling.fit(numbers[name]) for name in kinds.of_kind(NUMERIC)},
            {name: common_categories(table.columns[name]) for name in kinds.of_kind(CATEGORY)},
            _leading_deviation(embedded) or 1.0,
            {name: _mean_and_spread(numbers[name]) for name in kinds.of_kind(VECTOR)},
        )
        return fitted, fitted._assemble(table, embedded, numbers)

    @property
    def columns(self) -> list[str]:
        return [*self.text_columns, *self.scalings, *self.categories, *self.vector_columns]

    def transform(self, table: Table) -> Features:
        found = {name: table.find(name) for name in self.columns}
        numbers = {name: read_numbers(table, found[name]) for name in self.scalings}
        for name, (mean, _) in self.vector_columns.items():
            numbers[name] = read_vector_column(table, found[name], len(mean))
        embedded: Matrix = np.empty((len(table), 0))
        if self.text is not None:
            embedded = self.text.transform(joined_text(table, self.text_columns))
        return self._assemble(table, embedded, numbers)

    def _assemble(self, table: Table, embedded: Matrix, numbers: dict[str, Vector]) -> Features:
        blocks = [scaling.transform(numbers[name]) for name, scaling in self.scalings.items()]
        for name, categories in self.categories.items():
            blocks.append(one_hot(table.columns[table.find(name)], categories))
        for name, (mean, spread) in self.vector_columns.items():
            if (missing := np.isnan(numbers[name])).any():
                count = missing.any(axis=1).sum()
                log.warning("Gaps in %d vectors of %r are filled from the mean vector", count, name)
            blocks.append(np.where(missing, mean, numbers[name]) / spread)
        matrix = np.hstack([embedded, *(self.weight * block for block in blocks)], dtype=float)
        empty_text = (np.count_nonzero(embedded, axis=1) == 0) & bool(self.text_columns)
        if empty_text.any():
            log.warning(
                "%d of %d texts are empty or have no known word; the first is in %s",
                empty_text.sum(),
                len(table),
                table.where(int(empty_text.argmax())),
            )
        gaps = {name: np.isnan(numbers[name]).sum() for name in self.scalings}
        if counts := [f"{name} ({count})" for name, count in gaps.items() if count]:
            log.warning(
                "Missing or infinite numbers are imputed with the column's median: %s",
                listing(counts),
            )
        return Features(matrix, empty_text)


def joined_text(table: Table, columns: Sequence[str]) -> list[str]:
    cells = (table.columns[table.find(name)] for name in columns)
    return [tidy(" ".join(row)) for row in zip(*cells, strict=True)]


def _mean_and_spread(vectors: Matrix) -> tuple[list[float], float]:
    """One scale for all dimensions keeps the distances that the vectors were made to have."""
    mean = np.nansum(vectors, axis=0) / np.maximum(np.isfinite(vectors).sum(axis=0), 1)
    return mean.tolist(), _leading_deviation(np.where(np.isnan(vectors), mean, vectors)) or 1.0


def _leading_deviation(embedded: Matrix) -> float:
    """Return the text's spread along its first principal direction.

    Each other column gets this much, or a few of them would drown a text of unit length.
    """
    if not embedded.size:
        return 0.0
    covariance = np.atleast_2d(np.cov(embedded, rowvar=False))
    return float(np.sqrt(max(np.linalg.eigvalsh(covariance)[-1], 0)))


def featurize_table(
    table: Table,
    label: str | None,
    *,
    text: Sequence[str] = (),
    ignore: Sequence[str] = (),
    n_classes: int | None = None,
) -> Matrix:
    """Return the features that `jointgraph label` uses by default, of all columns but `label`."""
    kinds = choose_columns(table, label, text=text, ignore=ignore)
    log.info("%s: using %s, ignoring %s", table.source, kinds.used, kinds.ignored)
    return TableFeaturizer.fit(table, kinds, n_classes=n_classes)[1].matrix

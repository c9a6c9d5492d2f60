"""A researcher's own data in a study: a table, precomputed features, a graph, a fixed split."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from jointgraph.data.array_files import read_features, read_graph
from jointgraph.data.dataset import Dataset
from jointgraph.data.splits import Split
from jointgraph.data.tables.labels import read_labeled_table
from jointgraph.data.tables.read import read_table
from jointgraph.errors import InputError, did_you_mean
from jointgraph.features.table_features import featurize_table, joined_text

ROLES = {
    "train": "train",
    "validation": "validation",
    "val": "validation",
    "dev": "validation",
    "test": "test",
    "unlabeled": None,
    "": None,
}


def table(
    file: Path,
    label: str,
    text: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    sheet: str | None = None,
    unlabeled_marker: str | None = None,
    decimal: str | None = None,
    features: Path | None = None,
    graph: Path | None = None,
) -> Dataset:
    """Read labels from a table. The inputs are `features`, or else the `text` columns for the
    study's featurisers, or else all columns, encoded as `jointgraph label` does."""
    marker = None if unlabeled_marker is None else str(unlabeled_marker)
    labeled = read_labeled_table(
        file, str(label), sheet=sheet and str(sheet), unlabeled_marker=marker, decimal=decimal
    )
    inputs: np.ndarray | list[str]
    if features:
        inputs = read_features(features)
        if len(inputs) != len(labeled.y):
            raise InputError(f"{features} has {len(inputs)} rows, but {file} has {len(labeled.y)}.")
    elif text:
        inputs = joined_text(labeled.table, [labeled.table.find(name) for name in _names(text)])
    else:
        inputs = featurize_table(labeled.table, labeled.label, ignore=_names(ignore))
    return Dataset(labeled.y, labeled.classes, inputs, graph and read_graph(graph, len(labeled.y)))


def fixed_split(
    labels: np.ndarray, file: Path, column: str = "split", sheet: str | None = None
) -> Split:
    """Read each row's role from a column: train, validation, test, or empty for none."""
    source = read_table(file, sheet=sheet and str(sheet), expected=[column])
    if len(source) != len(labels):
        raise InputError(f"{file} has {len(source)} rows, but the data set has {len(labels)}.")
    cells = [cell.strip().lower() for cell in source.columns[source.find(column)]]
    for row, cell in enumerate(cells):
        if cell not in ROLES:
            raise InputError(
                f"{source.where(row)}: {cell!r} is not train, validation, test or empty."
                f"{did_you_mean(cell, ROLES)}"
            )
    roles = np.array([ROLES[cell] for cell in cells])
    return Split(*(np.flatnonzero(roles == role) for role in ("train", "validation", "test")))


def _names(columns: str | Sequence[str]) -> list[str]:
    return [str(name) for name in columns] if isinstance(columns, list | tuple) else [str(columns)]

"""A researcher's own data in a study: a table, precomputed features, a graph, a fixed split."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from jointgraph.data.array_files import read_features, read_graph
from jointgraph.data.dataset import Dataset
from jointgraph.data.splits import Split
from jointgraph.errors import InputError, did_you_mean
from jointgraph.features.blocks.block import Settings
from jointgraph.features.blocks.text import joined_text
from jointgraph.features.column_kinds import choose_columns
from jointgraph.features.table_features import TableFeaturizer
from jointgraph.graphs.given import undirected
from jointgraph.tables.image_folder import IMAGE
from jointgraph.tables.labels import read_labeled_table
from jointgraph.tables.links import edge_list, table_links
from jointgraph.tables.read import read_table

log = logging.getLogger(__name__)

ROLES = [["train"], ["validation", "val", "dev"], ["test"]]
"""The words for each part of a `Split`."""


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
    encoding: str | None = None,
    links: Path | None = None,
    id: str | None = None,
    image: str | None = None,
    image_encoder: str | None = None,
    images: Path | None = None,
    link_columns: str | Sequence[str] = (),
    multi_label: bool | None = None,
) -> Dataset:
    """Read labels from a table. The inputs are `features`, or else the `text` columns for the
    study's featurisers, or else all columns, encoded as `jointgraph label` does, with the pictures
    that the column `image` names. Their paths start in the folder `images`, or else the table's.
    The graph is the matrix `graph`, or the edge list `links` between the ids in the column `id`."""
    if graph and links:
        raise InputError("Give the edges either as `graph` or as `links`, not both.")
    if links and id is None:
        raise InputError(
            f"`links` needs the setting `id`: the column of {file} that holds the ids."
        )
    if features and text:
        raise InputError("Give the inputs either as `features` or as `text`, not both.")
    image = IMAGE if Path(file).is_dir() else image
    if image is not None and (features or text):
        raise InputError("`image` goes with the table's other columns, not `features` or `text`.")
    labeled = read_labeled_table(
        file,
        str(label),
        sheet=_text(sheet),
        unlabeled_marker=_text(unlabeled_marker),
        decimal=decimal,
        encoding=_text(encoding),
        multi_label=multi_label,
    )
    labeled.require_two_classes()
    edges = graph and read_graph(graph, len(labeled.y))
    if links:
        how = str(id), _text(encoding), ",".join(_names(link_columns))
        edges = undirected(
            table_links(edge_list(links, labeled.table, *how), labeled.table, str(id)).matrix()
        )
    inputs: np.ndarray | list[str]
    if features:
        inputs = read_features(features)
        _check_rows(file, len(labeled.y), str(features), len(inputs))
    elif text:
        columns = [labeled.table.find(name) for name in _names(text)]
        if labeled.label in columns:
            raise InputError(f"{labeled.label!r} is the label, so it cannot be a `text` column.")
        if id is not None and labeled.table.find(str(id)) in columns:
            raise InputError(f"{id!r} is the id, so it cannot be a `text` column.")
        inputs = joined_text(labeled.table, columns)
    else:
        source = replace(labeled.table, folder=images or labeled.table.folder)
        kinds = choose_columns(
            source,
            labeled.label,
            ignore=[*_names(ignore), *labeled.verdicts],
            id=_text(id),
            has_links=bool(links),
            image=_text(image),
        )
        log.info("%s: using %s, ignoring %s", source.source, kinds.used, kinds.ignored)
        settings = Settings(len(labeled.classes), image_encoder=image_encoder)
        inputs = TableFeaturizer.fit(source, kinds, settings)[1].matrix
    return Dataset(
        labeled.y if labeled.tags is None else labeled.tags, labeled.classes, inputs, edges
    )


def fixed_split(
    labels: np.ndarray,
    file: Path,
    column: str = "split",
    sheet: str | None = None,
    encoding: str | None = None,
) -> Split:
    """Read each row's role from a column: train, validation, test, or empty for none."""
    source = read_table(file, sheet=_text(sheet), expected=[str(column)], encoding=_text(encoding))
    _check_rows(file, len(source), "the data set", len(labels))
    cells = [cell.strip().lower() for cell in source.columns[source.find(str(column))]]
    known = [*chain(*ROLES), "unlabeled", ""]
    for row, cell in enumerate(cells):
        if cell not in known:
            raise InputError(
                f"{source.where(row)}: {cell!r} is not train, validation, test or empty."
                f"{did_you_mean(cell, known)}"
            )
    return Split(*(np.flatnonzero(np.isin(cells, words)) for words in ROLES))


def _check_rows(file: Path, found: int, other: str, wanted: int) -> None:
    if found != wanted:
        hint = " Rows with no filled cell are skipped: add an id column." if found < wanted else ""
        raise InputError(f"{file} has {found} rows, but {other} has {wanted}.{hint}")


def _text(setting: object) -> str | None:
    """YAML reads a name such as 2024 as a number."""
    return None if setting is None else str(setting)


def _names(columns: str | Sequence[str]) -> list[str]:
    return [str(name) for name in columns] if isinstance(columns, list | tuple) else [str(columns)]

"""The links between new rows and the fitted ones, and warnings of those that cannot be used."""

import logging
from typing import Any

import numpy as np

from jointgraph.arrays import Graph
from jointgraph.graphs.given import undirected
from jointgraph.tables.edge_list import read_edge_list
from jointgraph.tables.ids import Ids
from jointgraph.tables.links import matched_links, row_ids
from jointgraph.tables.table import Table

log = logging.getLogger(__name__)


def read_new_links(
    given: Any,
    table: Table,
    column: str,
    fitted: list[str],
    encoding: str | None,
    columns: str | None,
) -> Graph:
    """Return the weights, new rows × fitted rows. An id that both have names one row."""
    new = row_ids(table, column)
    places = {name: place for place, name in enumerate(fitted) if name}
    rows = np.array([places.get(name, len(fitted) + row) for row, name in enumerate(new)])
    ids = Ids(fitted + ["" if name in places else name for name in new])
    links = matched_links(read_edge_list(given, ids, encoding, columns), ids, table)
    if (again := rows < len(fitted)).any():
        log.warning(
            "%d of the %d rows have the id of a fitted row, and are taken to be that row; the "
            "first is in %s. If they are other rows, give them other ids",
            again.sum(),
            len(new),
            table.where(int(again.argmax())),
        )
    if among_new := np.count_nonzero((links.ends >= len(fitted)).all(axis=0) & links.joining):
        log.warning(
            "Links that join two new rows are not used (such links: %d). To use them, run "
            "`jointgraph label` on the fitted and the new rows together",
            among_new,
        )
    weights = undirected(links.matrix())[rows][:, : len(fitted)]
    linked = np.count_nonzero(weights.sum(axis=1))
    level = logging.INFO if linked else logging.WARNING
    log.log(level, "%d of the %d rows have a link to a fitted row", linked, len(new))
    return weights

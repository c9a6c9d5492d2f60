"""Links between a table's rows: an edge list, matched with the rows' ids."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from jointgraph.arrays import Graph, Indices, Mask, Vector
from jointgraph.errors import InputError
from jointgraph.tables.edge_list import read_edge_list
from jointgraph.tables.ids import Ids, as_id
from jointgraph.tables.link_columns import NAME_THEM, SOURCE, TARGET, WEIGHT
from jointgraph.tables.numbers import read_numbers
from jointgraph.tables.table import Table, listing, shorten

log = logging.getLogger(__name__)

_UNKNOWN = -1


@dataclass(frozen=True)
class Links:
    """The links between known ids, as they were given: with direction, repeats and loops."""

    source: str
    """The file's name, for messages."""
    ids: Sequence[str]
    ends: Indices
    """2 × links: positions in `ids`."""
    weights: Vector | None
    unknown: int
    """How many more links name an id that is not known."""

    @property
    def joining(self) -> Mask:
        """Mark the links that count: those between two rows, with a weight above 0."""
        return (self.ends[0] != self.ends[1]) & (self.weights is None or self.weights > 0)

    @property
    def linked_rows(self) -> int:
        return int(np.count_nonzero(np.bincount(self.ends[:, self.joining].ravel())))

    def matrix(self) -> Graph:
        from scipy import sparse  # slow to import, and a slip in a name is reported before it

        weights = np.ones(self.ends.shape[1]) if self.weights is None else self.weights
        return sparse.csr_array((weights, tuple(self.ends)), shape=(len(self.ids),) * 2)

    def columns(self) -> dict[str, list[str]]:
        """Return the cells of an edge list that reads back as these links."""
        source, target = np.array(self.ids, dtype=object)[self.ends].tolist()
        if self.weights is None:
            return {SOURCE: source, TARGET: target}
        return {
            SOURCE: source,
            TARGET: target,
            WEIGHT: [f"{w:.15g}" for w in self.weights.tolist()],
        }


def edge_list(
    given: Any,
    table: Table,
    column: str | None,
    encoding: str | None = None,
    columns: str | None = None,
) -> Table:
    """Read the edge list of a table's rows. `column` holds their ids."""
    if column is None:
        raise InputError(
            f"Links need --id, the column of {table.source} whose ids they name. "
            f"Its columns are: {listing([*table.columns], 30)}."
        )
    ids = Ids([*map(as_id, table.columns[table.find(column)])])
    return read_edge_list(given, ids, encoding, columns)


def table_links(edges: Table, table: Table, column: str) -> Links:
    links = matched_links(edges, Ids(row_ids(table, column)), table)
    if not links.joining.any():
        raise InputError(
            f"{links.source}: every link has the weight 0, or leads from a row to itself. "
            "Give links between different rows."
        )
    return links


def row_ids(table: Table, column: str) -> list[str]:
    """Return each row's id, or "" if it has none. No two rows may share one."""
    ids = [*map(as_id, table.columns[column := table.find(column)])]
    first: dict[str, int] = {}
    if again := [
        row for row, name in enumerate(ids) if first.setdefault(name, row) != row and name
    ]:
        name, count = ids[again[0]], len({ids[row] for row in again})
        lines = [str(line) for line, other in zip(table.lines, ids, strict=True) if other == name]
        raise InputError(
            f"{table.source}, {table.unit}s {listing(lines)} have the same id "
            f"{shorten(name, 40)!r} in the column {column!r} (repeated ids: {count:,}). "
            "Give each row an id of its own, or name another column with --id."
        )
    if "" in first:
        message = "%s has no id in the column %r, so it has no links (such rows: %d)"
        log.warning(message, table.where(first[""]), column, ids.count(""))
    return ids


def matched_links(edges: Table, ids: Ids, table: Table) -> Links:
    """The `table` has the decimal mark, and hints if no link matches."""
    edges = replace(edges, decimal=table.decimal)
    cells = [edges.columns[SOURCE], edges.columns[TARGET]]
    place_of = dict.fromkeys({*cells[0], *cells[1]}, _UNKNOWN)
    place_of |= ids.places(place_of)
    ends = np.array([np.fromiter(map(place_of.get, end), np.int32, len(edges)) for end in cells])
    known = (ends != _UNKNOWN).all(axis=0)
    if not known.all():
        rows, sides = np.nonzero(ends.T == _UNKNOWN)
        strangers = [
            *dict.fromkeys(as_id(cells[s][r]) for s, r in zip(sides, rows[:1000], strict=False))
        ]
        shown = listing([repr(shorten(name, 30)) for name in strangers[:5]])
        if not known.any():
            raise InputError(
                f"No link of {edges.source} joins two known ids. It names {shown}. "
                + _cause(strangers, ids, table, (ends != _UNKNOWN).any(axis=1))
            )
        log.warning(
            "%s of the %s links name an unknown id and are left out: %s. The first is in %s. "
            "Add those rows to the table if they matter",
            f"{np.count_nonzero(~known):,}",
            f"{len(edges):,}",
            shown,
            edges.where(rows[0]),
        )
    weights = _weights(edges, np.flatnonzero(known))
    return Links(edges.source, ids.names, ends[:, known], weights, int(np.count_nonzero(~known)))


def _weights(edges: Table, rows: Indices) -> Vector | None:
    cells = edges.columns.get(WEIGHT, [])
    if not any(map(str.strip, cells)):
        return None
    weights = read_numbers(edges, WEIGHT, quiet=True)[rows]
    if len(bad := rows[np.isnan(weights)]):
        raise InputError(
            f"{edges.where(bad[0])}: {shorten(cells[bad[0]], 40)!r} is not a weight, which is a "
            f"number (such links: {len(bad):,}). Correct it. If the column holds no weights, name "
            "just the two ends with --link-columns."
        )
    if negative := np.count_nonzero(weights < 0):
        log.warning("%s: %d links have a negative weight, and are left out", edges.source, negative)
    return weights.clip(0)


def _cause(strangers: list[str], ids: Ids, table: Table, ends_known: Mask) -> str:
    if "" in strangers:
        return "Each line needs two ids, with a comma, semicolon, tab or space between them."
    if ends_known.sum() == 1:
        return f"Only one of its two ends holds the table's ids. If other columns do: {NAME_THEM}"
    for column, cells in table.columns.items():
        if len({*strangers}.intersection(map(as_id, cells))) > max(1, len(strangers) / 2):
            return f"Those are in the column {column!r}: did you mean --id {column!r}?"
    known = listing([repr(shorten(name, 30)) for name in ids.names[:3]])
    return f"The known ids are like {known}. Are these the links of another table?"

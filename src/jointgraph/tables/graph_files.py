"""Graphs in the formats of graph programs, as tables of their edges."""

import json
import re
from collections.abc import Callable
from io import BytesIO
from typing import Any

from jointgraph.errors import InputError
from jointgraph.tables.ids import Ids
from jointgraph.tables.link_columns import SOURCE, TARGET, WEIGHT
from jointgraph.tables.stored import as_cell
from jointgraph.tables.table import SizeCheck, Table


def read_graph_file(text: str, source: str, ids: Ids, check: SizeCheck) -> Table | None:
    """Return None if the text is in none of these formats."""
    is_matrix = text.lstrip()[:14].lower() == "%%matrixmarket"
    if not (is_matrix or (parse := _parser(text))):
        return None
    try:
        if is_matrix:
            return _of_matrix(text.lstrip().encode(), source, ids, check)
        check(source, rows=sum(1 for _ in re.finditer(r'<edge\b|\bedge\s*\[|"source"', text)))
        assert parse
        return of_networkx(parse(text), source, ids)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each parser has its own kinds
        raise InputError(f"{source} is cut off or damaged ({error}). Export it again.") from None


def _parser(text: str) -> Callable[[str], Any] | None:
    start = text[:10_000]
    if re.match(r"\s*<", start) and "<graphml" in start:
        return lambda text: _networkx().parse_graphml(text)
    if re.match(r"\s*<", start) and "<gexf" in start:
        return lambda text: _networkx().read_gexf(BytesIO(text[text.index("<gexf") :].encode()))
    if re.search(r"(?m)^\s*graph\s*\[", start):
        return _parse_gml
    if re.match(r"\s*\{", start) and re.search(r'"nodes"\s*:\s*\[', text):
        return _parse_node_link
    return None


def _networkx() -> Any:
    import networkx  # slow

    return networkx


def _parse_gml(text: str) -> Any:
    """Other programs repeat edges and write accents, which networkx does not expect."""
    text = re.sub(r"(?m)^\s*graph\s*\[", "graph [ multigraph 1 ", text, count=1)
    return _networkx().parse_gml(text.encode("ascii", "xmlcharrefreplace").decode(), label=None)


def _parse_node_link(text: str) -> Any:
    """Cytoscape, Graphology and vis.js nest or name the same things in their own ways."""

    def flat(item: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
        inner = item.pop("data", None) or item.pop("attributes", None) or {}
        return {names.get(key, key): value for key, value in (inner | item).items()}

    data = json.loads(text)
    data = data.get("elements", data)
    nodes = [flat(node, {} if "id" in node else {"key": "id"}) for node in data["nodes"]]
    links = [
        flat(link, {"from": SOURCE, "to": TARGET}) for link in data.get("links", data.get("edges"))
    ]
    return _networkx().node_link_graph(
        {"nodes": nodes, "links": links}, directed=True, edges="links"
    )


def of_networkx(graph: Any, source: str, ids: Ids) -> Table:
    """The nodes go by whichever of their attributes holds the most ids."""
    namings = [
        {node: as_cell(name) for node, name in graph.nodes(data=key)}
        for key in ("label", "name", *sorted({k for _, each in graph.nodes.data() for k in each}))
    ]
    namings.insert(2, {node: as_cell(node) for node in graph})
    distinct = (each for each in namings if len({*each.values()}) >= 0.9 * len(graph))
    names = max(distinct, key=lambda each: len(ids.places({*each.values()})), default=namings[2])
    names = names if any(names.values()) else namings[2]
    edges = [*graph.edges(data=True)]
    columns = {SOURCE: [names[a] for a, *_ in edges], TARGET: [names[b] for _, b, _ in edges]}
    for key in dict.fromkeys(key for *_, data in edges for key in data):
        default = 1 if key == WEIGHT else None
        columns.setdefault(str(key), [as_cell(data.get(key, default)) for *_, data in edges])
    return Table(source, columns, [*range(1, len(edges) + 1)], "link")


def _of_matrix(content: bytes, source: str, ids: Ids, check: SizeCheck) -> Table:
    """Matrix Market counts from 1, whatever the program that wrote it counted from."""
    from scipy import io, sparse

    rows, columns, entries, *_ = io.mminfo(BytesIO(content))
    check(source, rows=entries)
    if rows != columns:
        raise InputError(
            f"{source} is a matrix of {rows:,} × {columns:,}, so its columns are other things than "
            "its rows. Give links between the table's rows."
        )
    matrix, first = sparse.coo_array(io.mmread(BytesIO(content))), int("0" not in ids)
    cells = (matrix.row + first, matrix.col + first, matrix.data)
    table = {
        role: [*map(as_cell, values.tolist())]
        for role, values in zip((SOURCE, TARGET, WEIGHT), cells, strict=True)
    }
    return Table(source, table, [*range(1, matrix.nnz + 1)], "link")

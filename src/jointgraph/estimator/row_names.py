"""Where X's rows have names, put y and the graph in their order."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

from jointgraph.arrays import Indices
from jointgraph.errors import InputError
from jointgraph.graphs.given import as_matrix, is_networkx

Names = list[str] | None


def row_names(*inputs: Any) -> Names:
    """Return the index of the first that has one."""
    return next((_texts(each.index) for each in inputs if hasattr(each, "iloc")), None)


def in_order(values: Any, names: Names, what: str) -> Any:
    """Reorder a Series. One that lacks some rows gets NaN there."""
    if names is None or not hasattr(values, "iloc"):
        return values
    places = _places(
        names, _texts(values.index), what, f"{what}.to_numpy()", f"{what}.loc[X.index]"
    )
    return values if places is None else values.reset_index(drop=True).reindex(places)


def graph_in_order(graph: Any, names: Names, n: int) -> Any:
    if is_networkx(graph):
        nodes, convert = _texts(graph), "networkx.to_scipy_sparse_array(graph{})".format
        by_place, by_name = convert(""), convert(", sorted(graph)")
    elif hasattr(graph, "iloc") and graph.ndim == 2 and len(graph) == len(graph.columns):
        nodes, by_place, by_name = _texts(graph.index), "graph.to_numpy()", "graph.loc[rows, rows]"
        if nodes == _counting(len(nodes)) and {*nodes} != {*_texts(graph.columns)}:
            nodes = _texts(graph.columns)  # it was saved without its index
        else:
            graph = in_order(graph.T, nodes, "graph.T").T
    else:
        return graph
    if names is None and len(nodes) != n:
        return graph
    places = _places(names or _counting(n), nodes, "graph", by_place, by_name)
    if places is not None:  # a row that is no node gets a last one that has no edge
        (weights := sparse.csr_array(as_matrix(graph))).resize((len(nodes) + 1,) * 2)
        return weights[places][:, places]
    # A graph that was built from its edges lists its nodes as they first occur there.
    is_shuffled = all(map(str.isdecimal, nodes)) and nodes != sorted(nodes, key=int)
    if is_shuffled and nodes != names and len(nodes) == n:
        raise _unclear("graph", nodes, by_place, by_name)
    return graph


def links_in_order(links: Any, names: Names, fitted: Names) -> Any:
    """Reorder a frame of new rows × fitted rows."""
    if not hasattr(links, "iloc"):
        return links
    return in_order(in_order(links, names, "graph").T, fitted, "graph.T").T.fillna(0)


def _places(ours: list[str], theirs: list[str], what: str, *ways: str) -> Indices | None:
    """Return each row's place among theirs, or -1. None if they go by position.

    Names that count from 0 may be no names at all, but only what pandas gives by default.
    """
    if ours == theirs or len(theirs) > len(ours):
        return None
    places = {name: place for place, name in enumerate(theirs)}
    are_named = ours != _counting(len(ours)) and theirs != _counting(len(theirs))
    if len(places) == len(theirs) and len({*ours}) == len(ours) and places.keys() <= {*ours}:
        is_part = len(theirs) < len(ours)
        if are_named or (is_part and theirs != _counting(len(theirs))):
            return np.array([places.get(name, -1) for name in ours])
        if not is_part:
            raise _unclear(what, theirs, *ways)
    elif are_named and len(theirs) == len(ours):
        # Numbers are left over from some filter or split, unless they meet in another order.
        numbered = [names for names in (ours, theirs) if all(map(str.isdecimal, names))]
        are_sorted = all(names == sorted(names, key=int) for names in numbered)
        if not numbered or ({*ours} & {*theirs} and not are_sorted):
            raise _unclear(what, theirs, *ways)
    return None


def _unclear(what: str, theirs: list[str], *ways: str) -> InputError:
    return InputError(
        f"The names in {what}, which start {', '.join(theirs[:5])}, are not those of X's rows in "
        f"their order. If {what} is in the rows' order all the same, pass {ways[0]}. To go by the "
        f"names, pass {ways[1]}."
    )


def _texts(names: Iterable[Any]) -> list[str]:
    return [str(int(n)) if isinstance(n, float) and n.is_integer() else str(n) for n in names]


def _counting(n: int) -> list[str]:
    return _texts(range(n))

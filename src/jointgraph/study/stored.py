"""Graphs and texts as plain arrays, for `.npz` files."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph


def pack_graph(name: str, graph: Graph | None) -> dict[str, Any]:
    if graph is None:
        return {}
    W = sparse.csr_array(graph)
    return {f"{name}/data": W.data, f"{name}/indices": W.indices, f"{name}/indptr": W.indptr}


def unpack_graph(name: str, arrays: Mapping[str, Any]) -> Graph | None:
    if f"{name}/data" not in arrays:
        return None
    data, indices, indptr = (arrays[f"{name}/{part}"] for part in ("data", "indices", "indptr"))
    return sparse.csr_array((data, indices, indptr), shape=(len(indptr) - 1,) * 2)


def pack_texts(texts: list[str]) -> Any:
    """An array of strings would pad every text to the longest."""
    return np.frombuffer(json.dumps(texts).encode(), dtype=np.uint8)


def unpack_texts(array: Any) -> list[str]:
    return json.loads(array.tobytes())

"""Write selected models out: for the figures, and for SciPy, networkx and Gephi."""

import logging
import re
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from jointgraph.files import pack_graph, write_arrays
from jointgraph.methods.candidate import Candidate
from jointgraph.study.entries import Entry
from jointgraph.study.jobs.task import Task

logger = logging.getLogger(__name__)

MOST_GRAPHML_EDGES = 500_000
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def take_snapshot(task: Task, method: Entry, model: dict[str, Any], path: Path) -> None:
    """Store the embedding and graph of rounds 1, 2, the selected one and the last one run."""
    last = len(model["rounds"])
    arrays = {"X": task.inputs.X, "y": task.inputs.y}
    for identity, candidate in task.rounds(
        method, model["point"], [1, min(2, last), model["round"], last]
    ):
        number = identity.get("round", 1)
        arrays |= pack_graph(f"{number}/graph", candidate.graph)
        if candidate.embedding is not None:
            arrays[f"{number}/embedding"] = candidate.embedding.astype(np.float32)
    write_arrays(path, arrays | {"last": last, "selected": model["round"]})


def export(task: Task, candidate: Candidate, points: list[dict[str, Any]], folder: Path) -> None:
    """Write a candidate's embedding, Θ, edge scores and graph. `points` describe the nodes."""
    import networkx

    folder.mkdir(parents=True)
    learned = candidate.embedding
    np.save(folder / "embedding.npy", task.inputs.X if learned is None else learned)
    if candidate.projection is not None:
        np.save(folder / "theta.npy", candidate.projection.theta)
    if candidate.edge_scores is not None:
        sparse.save_npz(folder / "edge_scores.npz", sparse.csr_array(candidate.edge_scores))
    if candidate.graph is None:
        return
    W = sparse.csr_array(candidate.graph)
    sparse.save_npz(folder / "graph.npz", W, compressed=False)
    if W.nnz > 2 * MOST_GRAPHML_EDGES:
        logger.warning("%s has %d edges, too many for GraphML.", folder.name, W.nnz // 2)
        return
    graph = networkx.from_scipy_sparse_array(W)
    for node, point in enumerate(points):
        graph.add_node(node, **{key: _for_xml(value) for key, value in point.items()})
    networkx.write_graphml(graph, folder / "graph.graphml")


def _for_xml(value: Any) -> Any:
    """XML has no way to write most control characters."""
    return _NOT_XML.sub("\ufffd", value) if isinstance(value, str) else value

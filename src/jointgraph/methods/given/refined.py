"""The method `refined`: a ridge regression on features that are smoothed over the refined graph."""

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph, Labels, Matrix
from jointgraph.joint.refinement import added_edges, refined_graph
from jointgraph.joint.smoothed_ridge import SmoothedRidge
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.given.jaccard import jaccard
from jointgraph.methods.given.nodes import Nodes
from jointgraph.methods.memo import Memo


def refined(
    X: Matrix,
    y: Labels,
    graph: Graph | None,
    memo: Memo,
    *,
    degree: float = 10,
    given: bool = True,
    believe: bool = True,
    add: bool = True,
) -> Candidate:
    """Return the refined graph, its Θ, and class scores. `degree` is that of the added edges.

    The switches are for controls. Without `believe` each given edge counts in full, and without
    `add` none is added. Without `given` there is only the learned graph of the features.
    """
    graph = graph if given else sparse.csr_array((len(X), len(X)))
    nodes = Nodes.of(X, graph, memo)

    def build() -> tuple[Graph, SmoothedRidge]:
        if not given:
            M = added_edges(nodes.belief.embedding, degree)
        else:
            added = added_edges(nodes.belief.embedding, degree) if add else None
            M = refined_graph(nodes.A, nodes.beliefs if believe else None, added)
        M = M.astype(np.float32)
        return M, SmoothedRidge(M, nodes.points)

    M, ridge = memo.of_graph(X, graph).once(("refined", degree, believe, add), build)
    return Candidate(
        lambda: sparse.csr_array(M - sparse.diags_array(M.diagonal())),
        nodes.belief.embedding,
        ridge(y),
        projection=nodes.projection,
        edge_scores=nodes.beliefs if given and believe else None,
    )


def filtered(X: Matrix, y: Labels, graph: Graph | None, memo: Memo, threshold: float) -> Candidate:
    """A control: the same regression, with Jaccard's filter in place of the refinement."""
    return refined(X, y, jaccard(X, graph, threshold), memo, believe=False, add=False)

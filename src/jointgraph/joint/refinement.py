"""Refine a given graph A: its edges teach Θ, and Θ says which edges to believe and which to add.

With Z the squared distances between the points φ_Θ(x), as in the paper, it lowers

    Σij Aij (Bij (Zij − τ) + s Bij² / 2)  +  Σij Kij Zij + β Σij Kij² − Σi log Σj Kij

over Θ, the beliefs 0 ≤ B ≤ 1, and the added edges K ≥ 0. The terms in Z are the paper's f3 on the
graph A ∘ B + K, and the last two are its f2. τ rewards an edge for being shorter than a random
pair, and s plays the part of β. From B = 1 and K = 0, the steps are:

    Θ   the `smooth_directions` of A ∘ B
    B   clip((τ − Z) / s, 0, 1)
    K   the paper's W step, once, after the last of the others
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph, Matrix, Vector
from jointgraph.classifiers.adjacency import normalised
from jointgraph.graphs.distances import paired_distances
from jointgraph.graphs.duplicates import Merged
from jointgraph.joint.plus import NARROW
from jointgraph.joint.projection import Projection
from jointgraph.joint.representations import Linear
from jointgraph.joint.smooth import smooth_directions
from jointgraph.joint.spreading_graph import spreading_graph

# These were chosen on validation labels of the citation graphs, clean and attacked, and of Photo.
DIMENSIONS, SMOOTHNESS, RIDGE = 128, 2, 1.0
"""Of `smooth_directions`."""
NEGLIGIBLE = 1e-4
"""A direction with less than this share of the first's variance would only slow the searches."""
DEVIATIONS = 2
"""s, in standard deviations of the random pairs' Z."""
ADDED_SHARE = 0.3
"""Of K in the refined graph, with both parts normalised."""
LOOP = 0.2
"""A node's own weight beside its believed edges, so that one faint edge does not decide for it."""
ROUNDS, RANDOM_PAIRS = 2, 20_000


@dataclass(frozen=True)
class Belief:
    """The B step, for edges that end at the points `embedding`."""

    embedding: Matrix
    chance: float
    """τ, the mean Z of random pairs."""
    width: float
    """s. It is at most τ, so that an edge between equal points is believed in full."""

    @classmethod
    def of(cls, embedding: Matrix) -> Self:
        i, step = np.random.default_rng(0).integers([[0], [1]], len(embedding), (2, RANDOM_PAIRS))
        Z = paired_distances(embedding, i, embedding, (i + step) % len(embedding))
        return cls(embedding, float(Z.mean()), float(min(DEVIATIONS * Z.std(), Z.mean())) or 1.0)

    def __call__(self, starts: Matrix, edges: Graph) -> Graph:
        """Return B, with an entry for each of the edges from the points `starts`."""
        rows = np.repeat(np.arange(len(starts), dtype=np.int32), np.diff(edges.indptr))
        Z = paired_distances(starts, rows, self.embedding, edges.indices)
        B = np.clip((self.chance - Z) / self.width, 0, 1)
        return _with_values(edges, B)


def taught_by_edges(points: Matrix, A: Graph) -> tuple[Projection, Belief]:
    """Alternate the Θ step and the B step."""
    linear, believed = Linear(points), A
    for rounds_left in reversed(range(ROUNDS)):
        theta = smooth_directions(linear, normalised(believed, 1), DIMENSIONS, SMOOTHNESS, RIDGE)
        variances = np.sum(theta @ linear.covariance * theta, axis=1)
        kept = theta[variances >= NEGLIGIBLE * variances.max()]
        projection = Projection(kept, np.zeros(len(kept)), len(theta) > NARROW)
        belief = Belief.of(projection(points))
        if rounds_left:
            believed = A * belief(belief.embedding, A)
    return projection, belief


def added_edges(embedding: Matrix, degree: float) -> Graph:
    """Return K, normalised. Nodes at one point are tied to the first of them."""
    merged = Merged.of(embedding)
    return normalised(merged.graph_of_rows(spreading_graph(merged.points, degree)))


def refined_graph(A: Graph, B: Graph | None, K: Graph | None) -> Graph:
    """Return the normalised graph to spread over, from A alone or with B and K."""
    given = normalised(A, 1) if B is None else normalised(A * B, LOOP)
    return given if K is None else (1 - ADDED_SHARE) * given + ADDED_SHARE * K


def edge_scores(B: Graph, probabilities: Matrix) -> Graph:
    """Return the mean of each edge's belief and of the chance that its ends share their class."""
    i, j = np.repeat(np.arange(B.shape[0], dtype=np.int32), np.diff(B.indptr)), B.indices
    squares = np.einsum("nc,nc->n", probabilities, probabilities, dtype=float)
    shared = (squares[i] + squares[j] - paired_distances(probabilities, i, probabilities, j)) / 2
    # Never 0, which SciPy would drop.
    return _with_values(B, np.clip((B.data + shared) / 2, 1e-9, 1))


def _with_values(edges: Graph, values: Vector) -> Graph:
    """The indices are copied, since SciPy may sort them in place."""
    return sparse.csr_array((values, edges.indices.copy(), edges.indptr), shape=edges.shape)

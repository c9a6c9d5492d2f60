"""What the links between rows show without labels, and whether they help with them."""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import bdtrc

from jointgraph.arrays import Graph, Indices, Mask, Matrix, Vector, unit_rows
from jointgraph.classifiers.adjacency import normalised, regularised
from jointgraph.classifiers.shifted_cg import solve_shifted
from jointgraph.features.principal import randomized_svd
from jointgraph.graphs.ordering import row_hashes
from jointgraph.labeling.round.landmarks import repeats
from jointgraph.methods.committee.held_out import HeldOut
from jointgraph.methods.experts import FEATURES_ALONE

# These were set on Cora and Citeseer, without their test rows, and seeds from 100.
FEATURE_DIMENSIONS, LINK_DIMENSIONS = 64, 32
TRADE_OFF = 0.85
"""Of the smoothing of the rows' positions over the links."""
ABOVE_CHANCE = 1.05
"""Links form communities if their second eigenvalue is this many times that of shuffled links."""
LEVEL = 0.05
"""Of the two-sided sign test between the model and the features alone."""


class LinkGain(NamedTuple):
    """How the held-out labels were predicted, with the links and by the features alone."""

    accuracy: float
    features_alone: float
    mended: int
    """The labels that are right only with the links."""
    spoiled: int

    @classmethod
    def of(cls, held_out: HeldOut | None) -> Self | None:
        if held_out is None or FEATURES_ALONE not in held_out.experts:
            return None
        right = held_out.predicted == held_out.labels
        without = held_out.experts[FEATURES_ALONE] == held_out.labels
        counts = int(np.sum(right & ~without)), int(np.sum(~right & without))
        return cls(float(right.mean()), float(without.mean()), *counts)

    @property
    def helped(self) -> bool | None:
        """None if the difference may be chance."""
        p = 2 * bdtrc(max(self.mended, self.spoiled) - 1, self.mended + self.spoiled, 0.5)
        return self.mended > self.spoiled if p < LEVEL else None


def differ_in_links(X: Matrix, links: Graph, labeled: Mask, order: Indices) -> Mask:
    """Mark the rows that have links, and repeat no other row in both features and links."""
    return (links.sum(axis=1) > 0) & ~repeats(
        np.c_[row_hashes(X), row_hashes(links)], labeled, order
    )


def telling_positions(
    X: Matrix, links: Graph, held_out: HeldOut | None, order: Indices, seed: int
) -> Matrix | None:
    """Place the rows by their features and links, unless the links would only blur the features.

    Links count if the held-out labels show that they help, or if they form communities and those
    labels do not speak against them. Random draws follow `order`, and not the table's order.
    """
    gain = LinkGain.of(held_out)
    if gain and gain.mended <= gain.spoiled:
        return None
    links = links[order][:, order]
    links.sort_indices()
    values, vectors = _spectrum(links, seed)
    chance = _spectrum(_shuffled(links, seed), seed)[0][0]
    if X.shape[1] and not (gain and gain.helped) and values[0] < ABOVE_CHANCE * chance:
        return None
    parts = [vectors * np.maximum(values - chance, 0.01)]
    if X.shape[1]:
        centred = X[order].astype(np.float32)
        centred -= centred.mean(axis=0)
        left, lengths, _ = randomized_svd(centred, FEATURE_DIMENSIONS, n_iter=3, random_state=seed)
        parts.append(left * lengths)
    S = normalised(links, self_loops=links.data.mean()).astype(np.float32)
    smoothed = [unit_rows(solve_shifted(S, unit_rows(p), [TRADE_OFF], 1e-3)[0][0]) for p in parts]
    return np.hstack(smoothed)[np.argsort(order)]


def _spectrum(links: Graph, seed: int) -> tuple[Vector, Matrix]:
    """Return the leading eigenvalues and eigenvectors of the regularised links, but the first.

    The identity makes all eigenvalues positive, so that an SVD finds the largest.
    """
    shifted = 2 * regularised(links) + sparse.eye_array(links.shape[0], dtype=np.float32)
    vectors, values, _ = randomized_svd(shifted, LINK_DIMENSIONS + 1, n_iter=8, random_state=seed)
    return values[1:] - 1, vectors[:, 1:] * (links.sum(axis=1) > 0)[:, None]


def _shuffled(links: Graph, seed: int) -> Graph:
    """Return links that pair the same ends at random."""
    pairs = sparse.triu(links, format="coo")
    ends = np.random.default_rng(seed).permutation(np.r_[pairs.row, pairs.col]).reshape(2, -1)
    half = sparse.csr_array((pairs.data, tuple(ends)), shape=links.shape)
    return half + half.T

"""Fit one model, and print its time and its error as JSON.

python fit_once.py default|poisson|spreading|gcn DATA.npz
"""

import json
import sys
import time
from collections.abc import Callable

import numpy as np

Fit = Callable[..., np.ndarray]


def default() -> Fit:
    from jointgraph import JointGraphClassifier

    model = JointGraphClassifier(random_state=0)
    return lambda X, known, **more: model.fit(X, known, **more).transduction_


def poisson() -> Fit:
    """50 principal components, graphlearning's graph of 10 neighbours, and its Poisson learning."""
    import graphlearning
    from sklearn.decomposition import PCA
    from sklearn.neighbors import NearestNeighbors

    def fit(X: np.ndarray, known: np.ndarray) -> np.ndarray:
        reduced = PCA(50, random_state=0).fit_transform(X)
        search = NearestNeighbors(n_neighbors=11, n_jobs=-1).fit(reduced)
        distances, neighbors = search.kneighbors(reduced)
        graph = graphlearning.weightmatrix.knn(None, 10, knn_data=(neighbors, distances))
        labeled = np.flatnonzero(known >= 0)
        return graphlearning.ssl.poisson(graph).fit_predict(labeled, known[labeled])

    return fit


def spreading() -> Fit:
    """scikit-learn's Label Spreading, on 10 neighbours."""
    from sklearn.semi_supervised import LabelSpreading

    model = LabelSpreading("knn", n_neighbors=10, alpha=0.9, max_iter=200, n_jobs=-1)
    return lambda X, known: model.fit(X, known).transduction_


def gcn() -> Fit:
    """PyTorch Geometric's GCN of width 64, for 200 epochs, with its normalised graph cached."""
    import torch
    from torch.nn.functional import cross_entropy, dropout
    from torch_geometric.nn import GCNConv

    torch.manual_seed(0)

    def fit(X: np.ndarray, known: np.ndarray, graph: np.ndarray) -> np.ndarray:
        x, y, edges = torch.tensor(X), torch.tensor(known).long(), torch.tensor(graph).long()
        first = GCNConv(X.shape[1], 64, cached=True)
        second = GCNConv(64, known.max() + 1, cached=True)
        adam = torch.optim.Adam(
            [*first.parameters(), *second.parameters()], 0.01, weight_decay=5e-4
        )
        for _ in range(200):
            adam.zero_grad()
            logits = second(dropout(first(x, edges).relu()), edges)
            cross_entropy(logits, y, ignore_index=-1).backward()
            adam.step()
        return second(first(x, edges).relu(), edges).argmax(dim=1).numpy()

    return fit


if __name__ == "__main__":
    fit = {"default": default, "poisson": poisson, "spreading": spreading, "gcn": gcn}[
        sys.argv[1]
    ]()
    data = dict(np.load(sys.argv[2]))
    X, y, known = data.pop("X"), data.pop("y", None), data.pop("known")
    start = time.perf_counter()
    predicted = fit(X, known, **data)
    seconds = time.perf_counter() - start
    error = None if y is None else np.mean((predicted != y)[(known < 0) & (y >= 0)])
    print(json.dumps({"seconds": seconds, "error": error}))

"""Fit one model in a fresh process, for against_release.py, and print its figures as JSON.

    python benchmarks/fit_once.py default|poisson|gcn THREADS    # on ./data.npz

It runs under the release too, so it uses only the public interface.
"""

import hashlib
import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

Fit = Callable[..., np.ndarray]


def default(threads: int) -> Fit:
    from jointgraph import JointGraphClassifier

    model = JointGraphClassifier(random_state=0, n_jobs=threads)
    return lambda X, known, **graph: model.fit(X, known, **graph).transduction_


def poisson(threads: int) -> Fit:
    """50 principal components, graphlearning's graph of 10 neighbours, and its Poisson learning."""
    import graphlearning
    from sklearn.decomposition import PCA
    from sklearn.neighbors import NearestNeighbors

    def fit(X: np.ndarray, known: np.ndarray) -> np.ndarray:
        reduced = PCA(50, random_state=0).fit_transform(X)
        search = NearestNeighbors(n_neighbors=11, n_jobs=threads).fit(reduced)
        distances, neighbors = search.kneighbors(reduced)
        graph = graphlearning.weightmatrix.knn(None, 10, knn_data=(neighbors, distances))
        labeled = np.flatnonzero(known >= 0)
        return graphlearning.ssl.poisson(graph).fit_predict(labeled, known[labeled])

    return fit


def gcn(threads: int) -> Fit:
    """PyTorch Geometric's GCN of width 64, for 200 epochs, with its normalised graph cached."""
    import torch
    from torch.nn.functional import cross_entropy, dropout
    from torch_geometric.nn import GCNConv

    torch.set_num_threads(threads)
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


def peak_gib() -> float:
    """Read from Linux, since getrusage would count the peak of the parent process."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 2**20


if __name__ == "__main__":
    name, threads = sys.argv[1:]
    fit = {"default": default, "poisson": poisson, "gcn": gcn}[name](int(threads))
    with np.load("data.npz") as data:
        X, y, known = data["X"], data["y"], data["known"]
        graph = {"graph": data["graph"]} if "graph" in data else {}
    wall, cpu = time.perf_counter(), time.process_time()
    predicted = fit(X, known, **graph)
    figures = {
        "seconds": time.perf_counter() - wall,
        "cpu_seconds": time.process_time() - cpu,
        "peak_gib": peak_gib(),
        "error": np.mean((predicted != y)[(known < 0) & (y >= 0)]),
        "predictions": hashlib.sha256(predicted.astype(np.int64).tobytes()).hexdigest()[:12],
    }
    print(json.dumps(figures))

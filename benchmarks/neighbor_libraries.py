"""Compare approximate searches for the 20 nearest neighbours of each of 50,000 points.

python benchmarks/neighbor_libraries.py    # needs faiss-cpu, usearch and pynndescent
"""

from functools import partial

import numpy as np
import workloads
from measure import Table, timed

from jointgraph.arrays import Indices, Matrix
from jointgraph.graphs.search.inverted_file import PROBES
from jointgraph.graphs.search.neighbors import nearest
from jointgraph.threads import thread_count

N, MANY, K, CHECKED = 50_000, 300_000, 20, 2000


def ours(X: Matrix) -> Indices:
    return nearest(X, K, exact=False)[0]


def ours_rough(X: Matrix) -> Indices:
    return nearest(X, K, exact=False, rough=True)[0]


def faiss_ivf(X: Matrix) -> Indices:
    import faiss

    n, width = X.shape
    index = faiss.IndexIVFFlat(faiss.IndexFlatL2(width), width, round(n**0.75 / 12))
    index.cp.niter, index.nprobe = 5, PROBES
    index.train(X)
    index.add(X)
    return index.search(X, K + 1)[1]


def faiss_hnsw(X: Matrix) -> Indices:
    import faiss

    index = faiss.IndexHNSWFlat(X.shape[1], 16)
    index.hnsw.efSearch = 64
    index.add(X)
    return index.search(X, K + 1)[1]


def usearch(X: Matrix) -> Indices:
    from usearch.index import Index

    index = Index(ndim=X.shape[1], metric="l2sq", dtype="f32", expansion_add=40)
    index.add(None, X, threads=thread_count())
    return index.search(X, K + 1, threads=thread_count()).keys.astype(int)


def pynndescent(X: Matrix) -> Indices:
    from pynndescent import NNDescent

    return NNDescent(X, n_neighbors=K + 1, random_state=0, n_jobs=thread_count()).neighbor_graph[0]


def points(name: str, n: int) -> Matrix:
    if name == "clusters":
        return workloads.clusters(n, 64)[0]
    return np.ascontiguousarray(workloads.principal(workloads.lines()[0][:n], 128))


def true_neighbors(X: Matrix) -> Indices:
    return nearest(X, K + 1, X[:CHECKED], exact=True)[0][:, 1:]


def recall(found: Indices, true: Indices) -> float:
    return float((true[:, :, None] == found[:CHECKED, None, :]).any(axis=2).mean())


if __name__ == "__main__":
    table = Table("neighbor_libraries")
    for search in ours, pynndescent:  # numba compiles both, which is not timed
        search(points("clusters", 10_001))
    searches = [ours, ours_rough, faiss_ivf, faiss_hnsw, usearch, pynndescent]
    for name, n in ("clusters", N), ("lines", N), ("clusters", MANY):
        true = true_neighbors(X := points(name, n))
        for search in searches if n == N else [ours_rough]:
            seconds, found = timed(partial(search, X))
            share = recall(found, true)
            table.add(data=name, n=n, search=search.__name__, seconds=seconds, recall=share)
    table.save()

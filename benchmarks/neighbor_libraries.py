"""Compare approximate neighbour searches: all 20 nearest neighbours of 50,000 points.

pip install usearch pynndescent && python benchmarks/neighbor_libraries.py
"""

from functools import partial

import faiss
import numpy as np
import workloads
from measure import Table, timed
from pynndescent import NNDescent
from usearch.index import Index

from jointgraph.arrays import Indices, Matrix
from jointgraph.graphs.inverted_file import PROBES
from jointgraph.graphs.neighbors import nearest
from jointgraph.graphs.threads import thread_count

N, K, CHECKED = 50_000, 20, 2000


def ours(X: Matrix) -> Indices:
    return nearest(X, K, exact=False)[0]


def faiss_ivf(X: Matrix) -> Indices:
    index = faiss.index_factory(X.shape[1], f"IVF{round(len(X) ** 0.75 / 12)},Flat")
    index.cp.niter, index.nprobe = 5, PROBES
    index.train(X)
    index.add(X)
    return index.search(X, K + 1)[1]


def faiss_hnsw(X: Matrix) -> Indices:
    index = faiss.IndexHNSWFlat(X.shape[1], 16)
    index.hnsw.efSearch = 64
    index.add(X)
    return index.search(X, K + 1)[1]


def usearch(X: Matrix) -> Indices:
    index = Index(ndim=X.shape[1], metric="l2sq", dtype="f32", expansion_add=40)
    index.add(None, X, threads=thread_count())
    return index.search(X, K + 1, threads=thread_count()).keys.astype(int)


def pynndescent(X: Matrix) -> Indices:
    return NNDescent(X, n_neighbors=K + 1, random_state=0, n_jobs=thread_count()).neighbor_graph[0]


if __name__ == "__main__":
    table = Table("neighbor_libraries")
    data = {
        "clusters": workloads.clusters(N, 64)[0],
        "lines": np.ascontiguousarray(workloads.principal(workloads.lines()[0][:N], 128)),
    }
    compiling = timed(partial(pynndescent, data["clusters"][:5000].copy()))[0]
    table.add(data="5,000 points, first call", search="pynndescent", seconds=compiling)
    for name, X in data.items():
        true = nearest(X, K + 1, X[:CHECKED], exact=True)[0][:, 1:]
        for search in ours, faiss_ivf, faiss_hnsw, usearch, pynndescent:
            seconds, found = timed(partial(search, X))
            recall = (true[:, :, None] == found[:CHECKED, None, :]).any(axis=2).mean()
            table.add(data=name, search=search.__name__, seconds=seconds, recall=recall)
    table.save()

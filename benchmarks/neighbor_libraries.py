"""Compare approximate searches for the 20 nearest neighbours of every point.

    python benchmarks/neighbor_libraries.py            # with the libraries, at 50,000 points
    python benchmarks/neighbor_libraries.py release    # with the last release, at several sizes

Both need faiss-cpu. The first also needs usearch and pynndescent.
"""

import argparse
import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import workloads
from measure import Table, timed

from jointgraph.arrays import Indices, Matrix
from jointgraph.graphs.inverted_file import PROBES
from jointgraph.graphs.neighbors import nearest
from jointgraph.graphs.threads import thread_count

N, K, CHECKED = 50_000, 20, 2000
RELEASE = "d32f02a"
# Run by each checkout in a process of its own. The first search loads the compiled loops.
SEARCH = """
import sys, time, numpy as np
from jointgraph.graphs.neighbors import nearest
X, k, rough = np.load(sys.argv[1]), int(sys.argv[2]), sys.argv[3] == "True"
nearest(X[:10_001], k, exact=False, rough=True)
start = time.process_time()
found = nearest(X, k, exact=False, rough=rough)[0]
print(time.process_time() - start)
np.save(sys.argv[4], found)
"""


def ours(X: Matrix) -> Indices:
    return nearest(X, K, exact=False)[0]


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


def against_libraries() -> None:
    table = Table("neighbor_libraries")
    compiling = timed(partial(pynndescent, points("clusters", 5000)))[0]
    table.add(data="5,000 points, first call", search="pynndescent", seconds=compiling)
    ours(points("clusters", 10_001))  # loads the compiled loops
    for name in "clusters", "lines":
        true = true_neighbors(X := points(name, N))
        for search in ours, faiss_ivf, faiss_hnsw, usearch, pynndescent:
            seconds, found = timed(partial(search, X))
            table.add(
                data=name, search=search.__name__, seconds=seconds, recall=recall(found, true)
            )
    table.save()


def against_release(folder: Path) -> None:
    """The two take turns, and each keeps the better of two times."""
    archive = subprocess.check_output(["git", "-C", workloads.ROOT, "archive", RELEASE, "src"])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    sources = {"release": folder / "src", "now": workloads.ROOT / "src"}

    def seconds(side: str, rough: bool) -> float:
        arguments = [folder / "X.npy", K, rough, folder / f"{side}.npy"]
        command = [sys.executable, "-c", SEARCH, *map(str, arguments)]
        environment = os.environ | {"PYTHONPATH": str(sources[side])}
        return float(subprocess.check_output(command, env=environment))

    table = Table("neighbors_against_release")
    for name, n in ("clusters", 20_000), ("clusters", N), ("lines", N), ("clusters", 300_000):
        true = true_neighbors(X := points(name, n))
        np.save(folder / "X.npy", X)
        for rough in False, True:
            turns = [{side: seconds(side, rough) for side in sources} for _ in range(2)]
            for side in sources:
                best = min(turn[side] for turn in turns)
                share = recall(np.load(folder / f"{side}.npy"), true)
                table.add(data=name, n=n, rough=rough, search=side, seconds=best, recall=share)
    table.save(release=RELEASE)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("rivals", nargs="?", choices=["libraries", "release"], default="libraries")
    if parser.parse_args().rivals == "libraries":
        against_libraries()
    else:
        with TemporaryDirectory() as temporary:
            against_release(Path(temporary))

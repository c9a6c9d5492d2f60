"""Time `learn_graph` across β, and against scikit-learn's kNN graph.

python benchmarks/graph_speed.py
"""

from functools import partial

import workloads
from measure import Table, best_times
from sklearn.neighbors import kneighbors_graph

from jointgraph import learn_graph

BETAS = (1e-5, 1e-3, 0.1, 1)


def across_beta() -> None:
    table = Table("graph_betas")
    for name, (X, _) in {"digits": workloads.digits(), "sports": workloads.sports()}.items():
        times = best_times({str(beta): partial(learn_graph, X, beta=beta) for beta in BETAS}, 5)
        for beta in BETAS:
            degree, seconds = learn_graph(X, beta=beta).nnz / len(X), times[str(beta)]
            ratio = seconds / times["0.1"]
            table.add(data=name, beta=beta, degree=degree, seconds=seconds, ratio=ratio)
    table.save()


def against_knn() -> None:
    table = Table("graph_against_knn")
    for name, X in [
        ("clusters", workloads.clusters(20_000, 32)[0]),
        ("lines", workloads.principal(workloads.lines()[0][:20_000], 32)),
        ("posts", workloads.posts()[0]),
    ]:
        X = X.astype(float)  # scikit-learn is faster in float64 than in float32
        rivals = {
            "learn_graph": partial(learn_graph, X, degree=10, exact=True),
            "kneighbors_graph": partial(kneighbors_graph, X, 10),
        }
        times = best_times(rivals, 3 if X.shape[1] < 100 else 1)
        ratio = times["learn_graph"] / times["kneighbors_graph"]
        table.add(data=name, n=len(X), d=X.shape[1], **times, ratio=ratio)
    table.save()


if __name__ == "__main__":
    across_beta()
    against_knn()

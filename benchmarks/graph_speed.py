"""Time `learn_graph` across β, against scikit-learn's kNN graph, and as the points grow.

python benchmarks/graph_speed.py
"""

from functools import partial

import workloads
from matplotlib.figure import Figure
from measure import Table, best_times
from sklearn.neighbors import kneighbors_graph

from jointgraph import learn_graph
from jointgraph.report.style import WIDTH, look, styled

BETAS = (1e-5, 1e-3, 0.1, 1)
SIZES = (2500, 5000, 10_000, 20_000, 40_000, 80_000, 160_000, 320_000)
MAX_QUADRATIC = 80_000
BUILDERS = {
    "exact": "learn_graph, exact",
    "kneighbors_graph": "scikit-learn's kneighbors_graph",
    "approximate": "learn_graph, approximate",
}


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


def across_sizes() -> None:
    table = Table("graph_scaling")
    for n in SIZES:
        X = workloads.clusters(n, 32)[0].astype(float)
        rivals = {}
        if n <= MAX_QUADRATIC:
            rivals["kneighbors_graph"] = partial(kneighbors_graph, X, 10)
            rivals["exact"] = partial(learn_graph, X, degree=10, exact=True)
        if n > 10_000:
            rivals["approximate"] = partial(learn_graph, X, degree=10, exact=False)
        for builder, seconds in best_times(rivals, 3 if n <= 40_000 else 1).items():
            table.add(n=n, builder=builder, seconds=seconds)
    table.save()
    with styled():
        figure = Figure(figsize=(0.7 * WIDTH, 3))
        axes = figure.subplots()
        for index, (builder, label) in enumerate(BUILDERS.items()):
            points = [(row["n"], row["seconds"]) for row in table.rows if row["builder"] == builder]
            axes.loglog(*zip(*points, strict=True), label=label, **look(index))
        axes.set_xticks(SIZES, [f"{n:,}" for n in SIZES])
        axes.yaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
        axes.set(xlabel="points", ylabel="seconds on one core", title="Degree 10, d = 32")
        axes.legend()
        figure.savefig(workloads.ROOT / "docs/evidence/graph-solver.png", dpi=160)


if __name__ == "__main__":
    across_beta()
    against_knn()
    across_sizes()

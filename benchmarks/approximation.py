"""Measure what approximate neighbours cost in test error, at 50,000 points.

python benchmarks/approximation.py
"""

from functools import partial

import numpy as np
import workloads
from measure import Table, timed

from jointgraph import learn_graph, spread_labels

N, SEEDS = 50_000, range(5)

if __name__ == "__main__":
    table = Table("approximation")
    X, y = (part[:N] for part in workloads.lines())
    data = {"clusters": workloads.clusters(N, 64), "lines": (workloads.principal(X, 128), y)}
    for exact in True, False:  # loads the compiled loops
        learn_graph(data["clusters"][0][:10_001], degree=10, exact=exact)
    for name, (X, y) in data.items():
        graphs = {}
        for exact in True, False:
            seconds, graphs[exact] = timed(partial(learn_graph, X, degree=10, exact=exact))
            errors = []
            for seed in SEEDS:
                known = workloads.with_few_labels(y, 0.01 if name == "clusters" else 0.1, seed)
                predicted = spread_labels(graphs[exact], known).argmax(axis=1)
                errors.append(np.mean((predicted != y)[known == -1]))
            shared = graphs[exact].multiply(graphs[True]).nnz / graphs[True].nnz
            table.add(data=name, exact=exact, seconds=seconds, edges=shared, error=np.mean(errors))
    table.save()

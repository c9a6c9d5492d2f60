"""Time the graph builders as the number of points grows, in 32 dimensions.

python benchmarks/graph_scaling.py
"""

from functools import partial

import workloads
from measure import Table, best_times
from sklearn.neighbors import kneighbors_graph

from jointgraph import learn_graph

SIZES = (2500, 5000, 10_000, 20_000, 40_000, 80_000, 160_000, 320_000)
MAX_QUADRATIC = 80_000

if __name__ == "__main__":
    table = Table("graph_scaling")
    for n in SIZES:
        X = workloads.clusters(n, 32)[0].astype(float)
        rivals = {}
        if n <= MAX_QUADRATIC:
            rivals["kneighbors_graph"] = partial(kneighbors_graph, X, 10)
            rivals["exact"] = partial(learn_graph, X, degree=10, exact=True)
        if n > 10_000:
            rivals["approximate"] = partial(learn_graph, X, degree=10, exact=False)
        for builder, seconds in best_times(rivals, 3 if n <= 10_000 else 1).items():
            table.add(n=n, builder=builder, seconds=seconds)
    table.save()

"""Draw docs/performance.png from the stored figures.

python benchmarks/plot.py
"""

from pathlib import Path

from matplotlib.figure import Figure
from measure import RESULTS

from jointgraph.files import read_json
from jointgraph.report.style import WIDTH, look, styled

BUILDERS = {
    "exact": "learn_graph, exact",
    "kneighbors_graph": "scikit-learn's kneighbors_graph",
    "approximate": "learn_graph, approximate",
}

if __name__ == "__main__":
    rows = read_json(RESULTS / "graph_scaling.json")["rows"]
    with styled():
        figure = Figure(figsize=(0.7 * WIDTH, 3))
        axes = figure.subplots()
        for index, (builder, label) in enumerate(BUILDERS.items()):
            points = [(row["n"], row["seconds"]) for row in rows if row["builder"] == builder]
            axes.loglog(*zip(*points, strict=True), label=label, **look(index))
        sizes = sorted({row["n"] for row in rows})
        axes.set_xticks(sizes, [f"{n:,}" for n in sizes])
        axes.yaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
        axes.set(
            xlabel="points", ylabel="seconds on one core", title="A graph of degree 10, d = 32"
        )
        axes.legend()
        figure.savefig(Path(__file__).parent.parent / "docs" / "performance.png", dpi=160)

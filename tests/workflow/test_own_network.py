"""A researcher's node classifier, from an .npz file to its comparison with the other networks."""

import numpy as np
import pandas as pd
import pytest

pytestmark = pytest.mark.slow

NETWORK = """
import numpy as np

def network(graph, X, y, layers=2, mix=0.5):
    scores = np.eye(3)[y] * (y >= 0)[:, None] + 1e-6
    ballast = np.ones(400 * 2**20, dtype=np.uint8)
    for _ in range(layers):
        scores = (1 - mix) * scores + mix * (graph @ scores)
    return scores / scores.sum(axis=1, keepdims=True)
"""
STUDY = """
datasets: [mine]
seeds: [0, 1]
methods: [given, auto-given]
classifiers: [mine, ls]
tables: [paired]
figures: [sensitivity]
catalog:
  datasets:
    mine:
      function: jointgraph.data.node_data:graph_arrays
      files: { file: graph.npz }
      graph: true
      features: [raw]
      unlabeled: []
      splits: [masks]
  classifiers:
    mine: { function: "mine:network", trials: 3, grid: { mix: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6] } }
  tables:
    paired: &mine { settings: { classifier: mine } }
  figures:
    sensitivity: *mine
"""


def test_it_is_searched_at_random_and_tested_against_every_model(project):
    rng, y = np.random.default_rng(100), np.arange(90) % 3
    linked = rng.random((90, 90)) < np.where(np.equal.outer(y, y), 0.15, 0.02)
    masks = {
        f"{part}_mask": np.arange(90) // 30 == n for n, part in enumerate(("train", "val", "test"))
    }
    np.savez(
        project.folder / "graph.npz",
        x=rng.normal(size=(90, 4)),
        y=y,
        edge_index=linked.nonzero(),
        **masks,
    )
    (project.folder / "mine.py").write_text(NETWORK)
    project.configure(STUDY).run()
    paired = pd.read_csv(project.results / "tables/paired.csv")
    assert paired.rival.tolist() == ["LS", "auto-given"]
    assert paired.low.notna().all()
    candidates = pd.read_csv(project.results / "candidates.csv")
    mine, others = (candidates.query(f"classifier {sign} 'mine'") for sign in ("==", "!="))
    assert mine.groupby("seed").params.nunique().tolist() == [3, 3]
    assert mine.peak_mb.between(350, 450).all() and others.peak_mb.max() < 350
    assert (project.results / "figures/sensitivity.pdf").exists()
    tried = [*project.results.glob("runs/**/mine*/*.npz")]
    assert {path.stem.rpartition("+")[2] for path in tried} == {"2more"}

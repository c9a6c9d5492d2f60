"""The data sets with a graph, loaded by the catalog, against the sizes in their papers."""

import json

import numpy as np
import pytest
from scipy import sparse

from jointgraph.data.array_files import read_graph
from jointgraph.data.networks import prognn
from jointgraph.data.official_splits import official
from jointgraph.data.sources import copy_source
from jointgraph.study.bundle import ROOT
from jointgraph.study.entries import call
from jointgraph.study.planning.config_files import layered

CATALOG = layered(ROOT / "workflow")["catalog"]


@pytest.fixture
def fetched(shared_data, tmp_path):
    def fetched(name):
        source = CATALOG["sources"][name]
        files = source.get("checksums", [source["file"]])
        if not all((shared_data / source["folder"] / file).exists() for file in files):
            pytest.skip(f"{name} is not in {shared_data}")
        copy_source(source, tmp_path / name, shared_data, tmp_path / "cache")
        return tmp_path / name

    return fetched


@pytest.mark.parametrize(
    ("name", "shape", "edges", "within_class", "splits", "train_share"),
    [
        ("pubmed", (19_717, 500), 44_324, 0.80, 1, 60 / 19_717),
        ("photo", (7650, 745), 119_081, 0.83, 1, 0.6),
        ("texas", (183, 1703), 279, 0.06, 10, 0.48),
        ("cornell", (183, 1703), 277, 0.12, 10, 0.48),
        ("wisconsin", (251, 1703), 450, 0.18, 10, 0.48),
        ("actor", (7600, 932), 26_659, 0.22, 10, 0.48),
        ("chameleon", (890, 2325), 8854, 0.24, 10, 0.46),
        ("squirrel", (2223, 2089), 46_998, 0.21, 10, 0.48),
        ("minesweeper", (10_000, 7), 39_402, 0.68, 10, 0.5),
        ("tolokers", (11_758, 10), 519_000, 0.59, 10, 0.5),
        ("prognn-cora", (2485, 1433), 5069, 0.80, 1, 0.1),
        ("prognn-citeseer", (2110, 3703), 3668, 0.74, 1, 0.1),
        ("polblogs", (1222, 0), 16_714, 0.91, 1, 0.1),
    ],
)
def test_a_network(fetched, name, shape, edges, within_class, splits, train_share):
    entry = CATALOG["datasets"][name]
    data = call(entry | {"files": {key: fetched(s) for key, s in entry["files"].items()}}, {})
    graph, (i, j) = data.graph, data.graph.nonzero()
    assert (data.inputs.shape, graph.nnz, graph.sum()) == (shape, 2 * edges, 2 * edges)
    assert (graph != graph.T).nnz == graph.diagonal().sum() == 0
    assert np.mean(data.labels[i] == data.labels[j]) == pytest.approx(within_class, abs=0.01)
    assert name in ("pubmed", "tolokers") or np.isin(data.inputs, [0, 1]).all()

    settings = CATALOG["splits"][entry["splits"][0]]["settings"]
    parts = [official(data.official_splits, seed, **settings) for seed in range(10)]
    assert len({part.train.tobytes() for part in parts}) == splits
    assert len(parts[0].train) / shape[0] == pytest.approx(train_share, rel=0.02)
    # An attack flips that share of the edges, so any other order of the nodes would show.
    for level, source in entry.get("attacks", {}).get("metattack", {}).items():
        flips = (read_graph(fetched(source), shape[0]) != graph).nnz / graph.nnz
        assert flips == pytest.approx(level, abs=0.001)


def test_the_largest_component_keeps_its_order_and_its_split(tmp_path):
    arcs = sparse.csr_array(([1.0, 2, 1, 1, 1], ([0, 4, 3, 3, 1], [2, 1, 4, 3, 4])), shape=(5, 5))
    parts = {f"adj_{part}": getattr(arcs, part) for part in ("data", "indices", "indptr", "shape")}
    np.savez(tmp_path / "a.npz", labels=[0, 1, 0, 0, 1], names=np.array([{}]), **parts)
    rows = {"idx_train": [2], "idx_val": [0], "idx_test": [1]}
    (tmp_path / "a.json").write_text(json.dumps(rows))
    data = prognn(tmp_path / "a.npz", tmp_path / "a.json")
    assert data.graph.toarray().tolist() == [[0, 0, 1], [0, 0, 1], [1, 1, 0]]
    assert (data.labels.tolist(), data.inputs.shape) == ([1, 0, 1], (3, 0))
    split = official(data.official_splits, 0, "prognn", validation=False)
    assert [rows.tolist() for rows in vars(split).values()] == [[2], [], [1]]

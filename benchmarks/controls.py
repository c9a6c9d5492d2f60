"""The simplest controls of the docs' verdicts that no study has, on development seeds.

Usage: python benchmarks/controls.py graph|rounds|layers|bridge DATA_DIR
"""

import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from jointgraph.methods.layer_mix import mix_linear

from jointgraph.arrays import Graph, Labels, Matrix
from jointgraph.classifiers.spreading import label_spreading
from jointgraph.data.corpora import newsgroups, trec
from jointgraph.data.dataset import Dataset
from jointgraph.data.domains import by_domain
from jointgraph.data.splits import by_ratio, only
from jointgraph.data.synthetic import two_cluster_pairs
from jointgraph.data.topics import shifted_topics
from jointgraph.features.layers import encode_layers
from jointgraph.features.tfidf import tfidf
from jointgraph.features.word_vectors import embed_texts
from jointgraph.graphs.knn import knn_graph
from jointgraph.graphs.log_degree import learn_graph
from jointgraph.methods.bridge import bridge
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.joint import joint
from jointgraph.methods.memo import Memo
from jointgraph.study.bundle import ROOT

SEEDS = (100, 101, 102)
TRADE_OFFS = [0.1, 0.5, 0.8, 0.9, 0.99]
ROUND_1 = {"k": 64, "degree": 20, "alpha": 0, "rounds": 1}
ARCHIVE = "20news-bydate.tar.gz"

Errors = Iterator[tuple[str, str, float]]


def graph(folder: Path) -> Errors:
    """Is joint's gain the learned representation, or the learned graph?"""
    for name in ("comp", "rel", "sports"):
        data = newsgroups(folder / ARCHIVE, **_catalog("data")["datasets"][name]["settings"])
        X = embed_texts(data.inputs, folder / "word2vec_sample.zip").astype(float)
        for seed, y, validation in _splits(data, 0.75):
            learned = _first_round(X, y, seed, margin=0.1, steps=30)
            graphs = {
                "kalo": learn_graph(X, degree=20),
                "kalo, cosine": learn_graph(X, degree=20, metric="cosine"),
                "joint-1alt, no step of Θ": _first_round(X, y, seed, margin=0.1, steps=0).graph,
                "joint-1alt": learned.graph,
                "knn on joint-1alt's representation": knn_graph(learned.embedding, 20),
            }
            yield from ((name, model, _error(W, y, validation)) for model, W in graphs.items())


def rounds(folder: Path) -> Errors:
    """Do the synthetic data's later rounds gain from the graph, or from their steps of Θ?"""
    data = two_cluster_pairs()
    settings = {"k": 2, "beta": 1e-3, "margin": 0.1, "triplets": "random"}
    budgets = [(0, 1, 30), (0.001, 10, 30), (0, 10, 30), (0, 1, 300)]
    for (seed, y, validation), (alpha, count, steps) in product(_splits(data, 0.6), budgets):
        *_, last = joint(
            data.inputs, y, seed, Memo(), alpha=alpha, rounds=count, steps=steps, **settings
        )
        model = f"α = {alpha}, {count} × {steps} steps"
        yield "synthetic", model, _error(last.graph, y, validation)


def layers(folder: Path) -> Errors:
    """Does mix-linear need its learned weights on trec, or only another layer than the last?"""
    data = trec(folder / "train_5500.label")
    X = encode_layers(
        data.inputs, **_catalog("transformer")["features"]["minilm"]["settings"] | {"device": "cpu"}
    )
    inputs = {f"layer {n}": X[:, n] for n in (4, 5, 6)} | {"the layers' mean": X.mean(axis=1)}
    budget = {"margin": 0.3, "steps": 30}
    for seed, y, validation in _splits(data, 0.9):
        for name, layer in inputs.items():
            W = _first_round(layer.astype(float), y, seed, **budget).graph
            yield "trec", f"joint-1alt on {name}", _error(W, y, validation)
        mixed = mix_linear(X, y, seed, Memo(), mix_margin=0.3, mix_steps=100, **ROUND_1, **budget)
        yield "trec", "mix-linear", _error(next(mixed).graph, y, validation)


def bridge_term(folder: Path) -> Errors:
    """Does the bridge do more than centring each domain, or than its rounds' extra steps?"""
    catalog = _catalog("adaptation")
    settings = catalog["methods"]["bridge"]["settings"]
    for name in ("comp-sci", "rec-sci", "sci-talk"):
        data = shifted_topics(folder / ARCHIVE, **catalog["datasets"][name]["settings"])
        X = tfidf(data.inputs)
        centred = X - pd.DataFrame(X).groupby(data.domains).transform("mean").to_numpy()
        split = by_domain(data.labels, data.classes, SEEDS[0], data.domains, 0.5)
        y, target = only(data.labels, split.train), only(data.labels, split.test)
        variants = {
            "no-bridge, 90 steps": (X, {"strength": 0, "rounds": 1, "steps": 90}),
            "no-bridge, centred domains": (centred, {"strength": 0, "rounds": 1}),
            "bridge-1alt": (X, {"rounds": 1}),
            "bridge": (X, {}),
        }
        for model, (inputs, changes) in variants.items():
            *_, last = bridge(inputs, y, data.domains, **settings | changes)
            yield name, model, _error(last.graph, y, target, [settings["trade_off"]])


def _catalog(name: str) -> dict:
    return yaml.safe_load((ROOT / f"workflow/catalog/{name}.yaml").read_text())["catalog"]


def _splits(data: Dataset, unlabeled: float) -> Iterator[tuple[int, Labels, Labels]]:
    for seed in SEEDS:
        split = by_ratio(data.labels, data.classes, seed, unlabeled)
        yield seed, only(data.labels, split.train), only(data.labels, split.validation)


def _first_round(X: Matrix, y: Labels, seed: int, **budget: float) -> Candidate:
    return next(joint(X, y, seed, Memo(), **ROUND_1, **budget))


def _error(W: Graph, y: Labels, truth: Labels, trade_offs: list[float] = TRADE_OFFS) -> float:
    spreads = label_spreading(W, y, trade_offs)
    return min(np.mean((scores.argmax(axis=1) != truth)[truth >= 0]) for scores in spreads)


if __name__ == "__main__":
    control = {"graph": graph, "rounds": rounds, "layers": layers, "bridge": bridge_term}[
        sys.argv[1]
    ]
    errors = pd.DataFrame(control(Path(sys.argv[2])), columns=["data", "model", "error"])
    table = errors.pivot_table("error", "model", "data")
    print(table.assign(mean=table.mean(axis=1)).round(3))

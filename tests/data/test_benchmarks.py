"""The loaders of the outside benchmarks, against the sizes and errors that others report."""

import io
import pickle
import zipfile

import numpy as np
import pytest
import yaml
from scipy.spatial.distance import cdist

from jointgraph.arrays import UNLABELED
from jointgraph.data.intents import intents
from jointgraph.data.official_splits import official, roles
from jointgraph.data.planetoid import ArrayUnpickler, planetoid
from jointgraph.data.sources import copy_source
from jointgraph.data.splits import Split
from jointgraph.data.ssl_book import book
from jointgraph.errors import InputError
from jointgraph.features.span import span
from jointgraph.study.unseen import predict_unseen


@pytest.fixture
def source(root, shared_data, tmp_path):
    catalog = yaml.safe_load((root / "workflow/catalog/benchmarks.yaml").read_text())["catalog"]

    def copied(name):
        entry = catalog["sources"][name]
        if not (shared_data / entry.get("folder", entry["file"])).exists():
            pytest.skip(f"{name} is not in {shared_data}")
        copy_source(entry, tmp_path / name, shared_data, tmp_path / "cache")
        return tmp_path / name

    return copied


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    ("name", "shape", "edges", "within_class", "train", "empty"),
    [("cora", (2708, 1433), 5278, 0.81, 140, 0), ("citeseer", (3327, 3703), 4552, 0.74, 120, 15)],
)
def test_planetoid(source, name, shape, edges, within_class, train, empty):
    data = planetoid(source(name), name)
    split = official(data.official_splits, 3, "planetoid")
    assert (data.inputs.shape, data.graph.nnz) == (shape, 2 * edges)
    assert [len(rows) for rows in vars(split).values()] == [train, 500, 1000]
    assert set(np.bincount(data.labels[split.train])) == {20}
    assert np.sum(data.labels == UNLABELED) == np.sum(~data.inputs.any(axis=1)) == empty
    i, j = data.graph.nonzero()
    assert np.mean(data.labels[i] == data.labels[j]) == pytest.approx(within_class, abs=0.01)


def test_only_the_public_pickles_are_read_and_only_as_arrays(tmp_path):
    members = {
        f"ind.cora.{part}": pickle.dumps([]) for part in ["allx", "ally", "tx", "ty", "graph"]
    }
    with pytest.raises(InputError, match="no other pickle is read"):
        planetoid(zipped(tmp_path / "c.zip", members | {"ind.cora.test.index": "1"}), "cora")
    with pytest.raises(pickle.UnpicklingError, match="print is no array"):
        ArrayUnpickler(io.BytesIO(pickle.dumps(print))).load()


@pytest.mark.parametrize(
    ("number", "name", "error"), [(5, "labels-10", 44.05), (2, "labels-100", 7.64)]
)
def test_the_books_nearest_neighbour_errors(source, number, name, error):
    data = book(source("ssl-book"), number)
    X, y, wrong = data.inputs, data.labels, []
    for seed in range(12):
        split = official(data.official_splits, seed, name)
        nearest = split.train[cdist(X[split.test], X[split.train]).argmin(axis=1)]
        wrong.append(y[nearest] != y[split.test])
    assert 100 * np.mean(wrong) == pytest.approx(error, abs=0.005)


@pytest.mark.parametrize(
    ("name", "classes", "train", "test"),
    [("banking77", 77, 8622, 3080), ("clinc150", 150, 15_000, 4500), ("hwu64", 64, 8954, 1076)],
)
def test_intents(source, name, classes, train, test):
    data = intents(source(name))
    for shots in (5, 10):
        split = official(data.official_splits, 0, f"{shots}-shot")
        assert np.bincount(data.labels[split.train]).tolist() == [shots] * classes
        assert split.test.tolist() == list(range(train, train + test))
        assert np.array_equal(np.flatnonzero(data.unseen), split.test)


def test_development_reads_no_test_text(tmp_path):
    parts = dict.fromkeys(["train_5", "train_10"], ("pay\n", "bill\n"))
    parts |= {"train": ("hi\npay\n", "greet\nbill\n"), "valid": ("héllo\n", "greet\n")}
    members = {
        f"{part}/{file}": parts[part][i]
        for part in parts
        for i, file in enumerate(["seq.in", "label"])
    }
    data = intents(zipped(tmp_path / "i.zip", members), scored="valid")
    assert (data.inputs, data.labels.tolist()) == (["hi", "pay", "héllo"], [1, 0, 1])
    assert data.official_splits["5-shot"].tolist() == [[0, 1, 3]]


def test_the_seed_picks_an_official_split():
    splits = {"ours": roles([Split([0], [1], [2]), Split([2], [], [0])], 3)}
    assert [rows.tolist() for rows in vars(official(splits, 1, "ours")).values()] == [[2], [], [0]]
    with pytest.raises(InputError, match="from 0 to 1, but is 2"):
        official(splits, 2, "ours")
    with pytest.raises(InputError, match="Its own are: ours"):
        official(splits, 0, "5-shot")


def test_wide_data_keeps_its_inner_products_in_fewer_columns():
    X = np.random.default_rng(0).normal(size=(5, 40))
    assert span(X).shape == (5, 5)
    np.testing.assert_allclose(span(X) @ span(X).T, X @ X.T)
    np.testing.assert_array_equal(span(X.T), X.T)


def test_unseen_rows_are_predicted_and_have_no_say_in_the_fit():
    rows = np.arange(60)
    truth, unseen = rows % 2, rows >= 50
    X = np.random.default_rng(0).normal(8 * truth[:, None], size=(60, 3))
    y = np.where(rows < 10, truth, UNLABELED)
    scores = predict_unseen(X, y, unseen, seed=0)
    assert np.array_equal(scores.argmax(axis=1), truth)
    X[55:] *= -3
    np.testing.assert_allclose(predict_unseen(X, y, unseen, seed=0)[:55], scores[:55])

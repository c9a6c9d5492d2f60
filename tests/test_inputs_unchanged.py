"""No public function changes what it is given, not even the order of a sparse matrix's entries."""

import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import sparse

from jointgraph import JointGraphClassifier, LabeledKFold, label_table, learn_graph, spread_labels
from jointgraph.classifiers.gcn import gcn
from jointgraph.classifiers.poisson import poisson_learning
from jointgraph.classifiers.spreading import label_spreading
from jointgraph.features.span import span
from jointgraph.graphs.knn import knn_graph
from jointgraph.methods.memo import Memo

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]

N = 48
rng = np.random.default_rng(0)
CLASSES = np.arange(N) % 2
Y = np.where(np.arange(N) < 12, CLASSES, -1)
VALIDATION = np.where(np.arange(N) >= N - 8, CLASSES, -1)
X = rng.integers(9, size=(N, 6)) + 5 * CLASSES[:, None]
WIDE = rng.integers(1, 9, size=(N, 1100)) * (rng.random((N, 1100)) < 0.01)
W = knn_graph(X, 4).toarray() + np.eye(N)


@dataclass(frozen=True)
class Form:
    """A way to store the same numbers."""

    layout: str
    dtype: str
    writeable: bool

    def dense(self, values, dtype=None):
        array = np.array(values, dtype or self.dtype, order="F" if self.layout == "F" else "C")
        array.flags.writeable = self.writeable
        return array

    def labels(self, values):
        return self.dense(values, np.int64)

    def matrix(self, values):
        """If sparse, with its entries unsorted, twice over, and among explicit zeros."""
        if self.layout in ("C", "F"):
            return self.dense(values)
        by_column = self.layout.startswith("csc")
        stored = values.T if by_column else values
        i, j = np.nonzero(stored + np.eye(*stored.shape, 1))
        data = np.concatenate([stored[i, j], np.zeros(len(i))]).astype(self.dtype)
        i, j = np.tile(i, 2), np.tile(j, 2).astype(np.int32)
        order = np.lexsort((-j, i))
        starts = np.searchsorted(i[order], np.arange(len(stored) + 1)).astype(np.int32)
        parts = (data, (i, j)) if "coo" in self.layout else (data[order], j[order], starts)
        matrix = getattr(sparse, self.layout)(parts, shape=values.shape)
        for buffer in buffers(matrix):
            buffer.flags.writeable = self.writeable
        return matrix


def buffers(value):
    if sparse.issparse(value):
        places = value.coords if value.format == "coo" else (value.indices, value.indptr)
        return [value.data, *places]
    return [value] if isinstance(value, np.ndarray) else []


def assert_unchanged(function, *arguments, **keywords):
    def contents():
        values = [*arguments, *keywords.values()]
        return [(b.dtype, b.shape, b.tobytes()) for value in values for b in buffers(value)]

    before, result = contents(), function(*arguments, **keywords)
    if isinstance(result, Iterator):
        list(result)
    assert contents() == before


def estimator(form, features):
    model = JointGraphClassifier(method="joint", random_state=0)
    assert_unchanged(model.fit, form.matrix(features), form.labels(Y))
    for method in model.predict, model.predict_proba, model.transform:
        assert_unchanged(method, form.matrix(features))
    assert_unchanged(model.score, form.matrix(features), form.labels(Y), form.dense(np.ones(N)))


def graphs(form, features):
    for metric in "euclidean", "cosine":
        assert_unchanged(learn_graph, form.matrix(features), degree=5, metric=metric)
        assert_unchanged(knn_graph, form.matrix(features), 3, metric)


CALLS = {
    "spread_labels": lambda f: assert_unchanged(spread_labels, f.matrix(W), f.labels(Y)),
    "label_spreading": lambda f: assert_unchanged(label_spreading, f.matrix(W), f.labels(Y), [0.9]),
    "poisson_learning": lambda f: assert_unchanged(poisson_learning, f.matrix(W), f.labels(Y)),
    "gcn": lambda f: assert_unchanged(
        gcn, f.matrix(W), f.dense(X, float), f.labels(Y), f.labels(VALIDATION), 0, epochs=2
    ),
    "span": lambda f: assert_unchanged(span, f.dense(WIDE)),
    "graphs": lambda f: graphs(f, X),
    "graphs of wide rows": lambda f: graphs(f, WIDE),
    "estimator": lambda f: estimator(f, X),
    "estimator on wide rows": lambda f: estimator(f, WIDE),
    "LabeledKFold": lambda f: assert_unchanged(LabeledKFold(3).split, f.matrix(X), f.labels(Y)),
}
LAYOUTS = ["C", "F", "csr_array", "csc_array", "coo_array", "csr_matrix"]
FORMS = st.builds(
    Form, st.sampled_from(LAYOUTS), st.sampled_from(["f8", "f4", "i8"]), st.booleans()
)


@pytest.mark.parametrize("name", CALLS)
@settings(max_examples=8)
@given(form=FORMS)
@example(form=Form("csr_array", "f4", writeable=True))
@example(form=Form("csr_array", "f8", writeable=False))
def test_arrays_and_graphs_are_left_as_they_are(name, form):
    CALLS[name](form)


def catalog_entries():
    """Yield one entry for each function of a method or classifier that reads features."""
    entries = {}
    for file in sorted((Path(__file__).parent.parent / "workflow" / "catalog").glob("*.yaml")):
        catalog = yaml.safe_load(file.read_text())["catalog"]
        for entry in (catalog.get("methods", {}) | catalog.get("classifiers", {})).values():
            if "function" in entry:
                entries.setdefault(entry["function"], entry)
    return [
        pytest.param(entry, id=name)
        for name, entry in entries.items()
        if {"X", "layers"} & set(inspect.signature(resolve_name(name)).parameters)
    ]


@pytest.mark.parametrize("entry", catalog_entries())
@pytest.mark.parametrize("form", [Form("C", "f4", False), Form("F", "f8", True)], ids=["f4", "f8"])
def test_the_catalogs_functions_leave_their_arrays_as_they_are(entry, form):
    if (function := resolve_name(entry["function"])).__name__ == "snorkel":
        pytest.importorskip("snorkel")
    offered = {
        "X": form.dense(X),
        "layers": form.dense(np.stack([X, X**2], axis=1)),
        "y": form.labels(Y),
        "validation": form.labels(VALIDATION),
        "domains": form.labels(np.arange(N) >= N // 2),
        "unseen": form.dense(np.arange(N) // 8 == 3, bool),
        "hints": form.labels(np.c_[CLASSES, Y, VALIDATION]),
        "graph": form.dense(W),
        "seed": 0,
        "memo": Memo(),
        "device": "cpu",
    }
    if function.__name__ == "logistic_tags":
        offered["tags"] = form.labels(np.c_[Y, Y, VALIDATION].clip(max=1))
    point = {key: values[-1] for key, values in entry.get("grid", {}).items()}
    given = entry.get("settings", {}) | point | offered
    wanted = inspect.signature(function).parameters
    assert_unchanged(function, **{key: value for key, value in given.items() if key in wanted})


def test_a_frame_is_left_as_it_is():
    frame = pd.DataFrame(X.astype(float), index=rng.permutation(N)).add_prefix("x")
    frame.iloc[20, 0] = np.nan
    frame["kind"] = pd.Categorical(rng.choice(["a ", "b", None], N))
    frame["label"] = np.array(["no", "yes", None])[Y]
    before = frame.copy(deep=True)
    label_table(frame, "label")
    pd.testing.assert_frame_equal(frame, before, check_exact=True)

"""scikit-learn may be told to return sparse arrays in place of sparse matrices."""

import inspect

import numpy as np
import pytest
import sklearn
from sklearn.feature_extraction.text import TfidfVectorizer

from jointgraph import JointGraphClassifier, learn_graph, spread_labels
from jointgraph.features.ngrams import ngrams
from jointgraph.features.tfidf import Tfidf, tfidf

pytestmark = pytest.mark.skipif(
    "sparse_interface" not in inspect.signature(sklearn.set_config).parameters,
    reason="this scikit-learn returns sparse matrices only",
)

rng = np.random.default_rng(0)
TEXTS = [
    " ".join(f"w{word}" for word in rng.integers(60, size=8) + 40 * (i % 2)) for i in range(60)
]
Y = np.where(np.arange(60) < 12, np.arange(60) % 2, -1)


def words():
    return TfidfVectorizer().fit_transform(TEXTS)


@pytest.mark.parametrize(
    "work",
    [
        lambda: tfidf(TEXTS),
        lambda: Tfidf.fit(TEXTS)[0].transform(["w1 w2", ""]),
        lambda: ngrams([*TEXTS, ""]),
        lambda: spread_labels(learn_graph(words(), degree=8, metric="cosine"), Y),
        lambda: spread_labels(words() @ words().T, Y),
        lambda: JointGraphClassifier(random_state=0).fit(words(), Y).predict_proba(words()),
    ],
)
def test_sparse_arrays_give_the_results_of_sparse_matrices(work):
    with sklearn.config_context(sparse_interface="spmatrix"):
        expected = work()
    with sklearn.config_context(sparse_interface="sparray"):
        np.testing.assert_array_equal(work(), expected)

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs

from jointgraph import JointGraphClassifier

pytestmark = pytest.mark.slow

TOY = """
import numpy as np

from jointgraph.graphs.knn import knn_graph
from jointgraph.joint.projection import Projection
from jointgraph.methods.candidate import Candidate


def last_column(X, k=5):
    projection = Projection.linear(np.eye(X.shape[1])[-1:])
    yield Candidate(lambda: knn_graph(projection(X), k), projection(X), projection=projection)
"""


def test_one_module_and_one_entry_serve_the_study_and_the_estimator(project, monkeypatch):
    (project.folder / "toy_method.py").write_text(TOY)
    project.configure("""
        methods: [toy, auto]
        classifiers: [ls, logreg]
        catalog: {methods: {toy: {function: "toy_method:last_column", stored: false}}}
    """).run("results/tiny/scores.csv", "results/tiny/significance.csv")
    errors = pd.read_csv(project.results / "scores.csv").set_index("method").test_error
    assert errors["toy"] < 0.05  # the synthetic classes differ in the last column alone
    tests = pd.read_csv(project.results / "significance.csv").query("method == 'auto'")
    assert set(tests.rival_method) == {"toy", "none"}

    monkeypatch.syspath_prepend(project.folder)
    X, truth = make_blobs(60, centers=[[0, 0], [0, 9]], random_state=100)
    y = np.where(np.arange(60) < 12, truth, -1)
    model = JointGraphClassifier(method="toy_method:last_column").fit(X, y)
    assert model.settings_["representation"] == "last_column"
    assert model.transform(X).shape == (60, 1)
    np.testing.assert_array_equal(model.predict(X + 0.1), truth)

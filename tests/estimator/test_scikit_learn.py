import threading

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from jointgraph import JointGraphClassifier, LabeledKFold
from jointgraph.errors import InputError, LimitError
from jointgraph.joint import plus
from jointgraph.threads import thread_count

pytestmark = pytest.mark.slow


@parametrize_with_checks([JointGraphClassifier(random_state=0)])
def test_common_checks(estimator, check):
    check(estimator)


def test_grid_search_over_a_pipeline_scores_labeled_rows_only(blobs):
    X, y, truth = blobs
    pipeline = make_pipeline(StandardScaler(), JointGraphClassifier(random_state=0))
    grid = {"jointgraphclassifier__degree": [5, 10]}
    search = GridSearchCV(pipeline, grid, cv=LabeledKFold(2), error_score="raise").fit(X, y)
    assert search.best_score_ > 0.9
    assert np.mean(search.predict(X) == truth) > 0.95


def test_score_ignores_unlabeled_rows(blobs):
    X, y, _ = blobs
    model = JointGraphClassifier(random_state=0).fit(X, y)
    wrong = np.flatnonzero(y == 0)[:6]
    y[wrong] = 2
    assert model.score(X, y) == pytest.approx(18 / 24)
    assert model.score(X, y, sample_weight=np.where(y == 1, 2, 1)) == pytest.approx(26 / 32)
    # -1 is no class of this model, even in a batch that holds only -1 and +1.
    assert model.score(X[abs(y) == 1], y[abs(y) == 1]) == 1
    with pytest.raises(InputError, match="LabeledKFold"):
        model.score(X[y == -1], y[y == -1])


@pytest.mark.parametrize("container", [pd.DataFrame, sparse.csr_array, sparse.coo_matrix])
def test_containers_give_the_result_of_an_array(blobs, container):
    X, y, _ = blobs
    expected = JointGraphClassifier(random_state=0).fit(X, y)
    model = JointGraphClassifier(random_state=0).fit(container(X), y)
    np.testing.assert_allclose(model.label_distributions_, expected.label_distributions_)
    np.testing.assert_allclose(model.predict_proba(container(X)), expected.predict_proba(X))


def test_a_text_column_is_named(blobs):
    X, y, _ = blobs
    with pytest.raises(InputError, match="Column 'city' of X is not numeric"):
        JointGraphClassifier().fit(pd.DataFrame({"size": X[:, 0], "city": "Lille"}), y)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"degree": 0}, "degree must be a number from 2 to 200, not 0"),
        ({"degree": "ten"}, "degree must be"),
        ({"degree": np.nan}, "degree must be"),
        ({"n_jobs": 0}, "n_jobs must be"),
        ({"class_weight": "equal"}, "class_weight must be"),
        ({"class_weight": {"0": 2}}, r"names '0', but the classes are \[0, 1, 2\]"),
        ({"class_weight": {0: -1}}, "must be a positive number, not -1"),
    ],
)
def test_bad_arguments_are_named(blobs, arguments, message):
    with pytest.raises(InputError, match=message):
        JointGraphClassifier(**arguments).fit(*blobs[:2])


def test_rows_must_match_and_vary(blobs):
    X, y, _ = blobs
    with pytest.raises(InputError, match="X has 120 rows but y has 24"):
        JointGraphClassifier().fit(X, y[y != -1])
    with pytest.raises(InputError, match="identical in all 5 columns"):
        JointGraphClassifier().fit(np.ones_like(X), y)


def test_an_id_column_as_y_is_refused():
    with pytest.raises(LimitError, match="5,000 classes, and the limit for 5,000 rows is 1,000"):
        JointGraphClassifier().fit(np.arange(5000.0)[:, None], np.arange(5000))


def test_an_interrupted_fit_leaves_no_stale_result(blobs, monkeypatch):
    X, y, _ = blobs
    model = JointGraphClassifier().fit(X, y)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(plus, "spreading_graph", interrupt)
    with pytest.raises(KeyboardInterrupt):
        model.fit(X[:, :2], y)
    with pytest.raises(NotFittedError):
        model.predict(X[:, :2])


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_n_jobs_sets_the_threads(blobs, monkeypatch, n_jobs):
    seen, build = {}, plus.spreading_graph

    def spy(*arguments):
        seen[threading.get_ident()] = thread_count()
        return build(*arguments)

    monkeypatch.setattr(plus, "spreading_graph", spy)
    JointGraphClassifier(n_jobs=n_jobs).fit(*blobs[:2])
    assert sum(seen.values()) == n_jobs


def test_progress_is_shown_only_if_asked_for(blobs, capsys):
    JointGraphClassifier().fit(*blobs[:2])
    assert capsys.readouterr() == ("", "")
    JointGraphClassifier(verbose=True).fit(*blobs[:2])
    shown = capsys.readouterr().err
    assert "fold 5 of 5" in shown
    assert "balanced_accuracy" in shown

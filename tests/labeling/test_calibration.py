import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score

from jointgraph.labeling.accuracy import Accuracy
from jointgraph.labeling.baselines import STRENGTHS, Folds, tuned_logistic
from jointgraph.labeling.calibration import Confidence, fit_power, sharpened
from jointgraph.labeling.comparison import JOINT, compare

rng = np.random.default_rng(0)
TRUE = softmax(1.5 * rng.normal(size=(5000, 3)), axis=1)
DRAWN = (rng.random((5000, 1)) > TRUE.cumsum(axis=1)).sum(axis=1)

Y = np.arange(90) % 3
X = rng.normal(size=(90, 4)) + 2.5 * np.eye(4)[Y]
FOLDS = Folds(Y, np.arange(90), np.arange(90) % 5)


@pytest.mark.parametrize("distortion", [0.25, 1, 1.5])
def test_the_power_undoes_a_known_distortion(distortion):
    power, _ = fit_power(sharpened(TRUE, distortion), DRAWN)
    assert power == pytest.approx(1 / distortion, rel=0.07)


def test_overconfident_scores_become_the_true_chances():
    scores = sharpened(TRUE, 2)
    confidence = Confidence.fit(scores, DRAWN)
    assert np.abs(scores.max(axis=1) - TRUE.max(axis=1)).mean() > 0.1
    assert np.abs(confidence(scores) - TRUE.max(axis=1)).mean() < 0.02
    total = sum(confidence.in_classes(scores, np.full(5000, c)) for c in range(3))
    np.testing.assert_allclose(total, 1, atol=1e-3)


def test_twelve_right_answers_do_not_make_certainty():
    scores = np.eye(3)[Y[:12]]
    probabilities = sharpened(scores, fit_power(scores, Y[:12])[0])
    assert Confidence.fit(probabilities, Y[:12])(probabilities) == pytest.approx(13 / 14, abs=0.01)


def test_accuracy_against_scipy_and_scikit_learn():
    truth, predicted = DRAWN[:200], TRUE[:200].argmax(axis=1)
    accuracy = Accuracy.of(truth, predicted, 4)
    wilson = binomtest(int(np.sum(truth == predicted)), 200).proportion_ci(method="wilson")
    assert accuracy.interval == pytest.approx(tuple(wilson), abs=1e-4)
    assert accuracy.balanced == pytest.approx(balanced_accuracy_score(truth, predicted))


def test_the_logistic_baseline_is_scikit_learns_at_one_of_the_strengths():
    model, _ = tuned_logistic(1e3 * X + 1e6, FOLDS, balanced=False)
    unit = (X - X.mean(axis=0)) / np.sqrt(X.var(axis=0).sum())
    references = [LogisticRegression(C=C).fit(unit, Y).predict_proba(unit) for C in STRENGTHS]
    assert min(np.abs(model(1e3 * X + 1e6) - each).max() for each in references) < 0.01


def test_baselines_do_not_see_the_labels_they_are_scored_on():
    noise = np.random.default_rng(1).normal(size=(90, 200))
    accuracies = compare(noise, FOLDS, TRUE[:90]).accuracies
    assert max(accuracy.plain for accuracy in accuracies.values()) < 0.5


def test_the_better_model_is_used():
    assert compare(X, FOLDS, 0.1 + 0.7 * np.eye(3)[Y]).chosen == JOINT
    poor = compare(X, FOLDS, TRUE[:90])
    assert "logistic regression" in poor.chosen
    assert poor.accuracy.plain > 0.85

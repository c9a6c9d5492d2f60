import numpy as np
import pytest
from sklearn.datasets import load_digits, make_blobs


@pytest.fixture(scope="session")
def hide():
    """Return a function that keeps a share of each class's labels, and hides the rest as -1."""

    def hidden(truth, share=0.1, seed=100):
        rng, y = np.random.default_rng(seed), np.full(len(truth), -1)
        for label in np.unique(truth):
            rows = rng.permutation(np.flatnonzero(truth == label))
            y[rows[: max(1, round(share * len(rows)))]] = label
        return y

    return hidden


@pytest.fixture(scope="session")
def error():
    """Return a function that gives a model's error on the rows that were unlabeled."""
    return lambda model, y, truth: np.mean((model.transduction_ != truth)[y == -1])


@pytest.fixture(scope="session")
def digits():
    X, truth = load_digits(return_X_y=True)
    X.flags.writeable = truth.flags.writeable = False
    return X, truth


@pytest.fixture
def blobs(hide):
    """Three clusters that are easy to tell apart: X, y with 8 labels a class, and the truth."""
    X, truth = make_blobs(120, centers=6 * np.eye(3, 5), random_state=100)
    return X, hide(truth, 0.2), truth

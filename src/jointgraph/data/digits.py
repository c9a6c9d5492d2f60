"""The handwritten digits that ship with scikit-learn."""

from sklearn.datasets import load_digits

from jointgraph.data.dataset import Dataset


def digits() -> Dataset:
    X, y = load_digits(return_X_y=True)
    return Dataset(y, [str(digit) for digit in range(10)], X)

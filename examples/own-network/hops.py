"""A node classifier of one's own: a perceptron on the features within a few edges of each node."""

import numpy as np
from scipy import sparse
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize


def hops(
    graph: sparse.csr_array, X: np.ndarray, y: np.ndarray, seed: int, depth: int, decay: float
) -> np.ndarray:
    walk, spread = normalize(graph, norm="l1"), [X]
    for _ in range(depth):
        spread.append(walk @ spread[-1])
    features, labeled = normalize(np.hstack(spread)), y >= 0
    network = MLPClassifier([32], alpha=decay, solver="lbfgs", random_state=seed)
    return network.fit(features[labeled], y[labeled]).predict_proba(features)

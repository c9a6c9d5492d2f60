"""A graph method of one's own: join two points only if each is among the other's k nearest."""

import numpy as np
from scipy import sparse
from sklearn.neighbors import kneighbors_graph


def mutual_knn(X: np.ndarray, k: int) -> sparse.csr_matrix:
    directed = kneighbors_graph(X, k)
    return directed.minimum(directed.T)

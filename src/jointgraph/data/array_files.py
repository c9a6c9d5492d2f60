"""Users' precomputed features and graphs."""

import zipfile
from pathlib import Path

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph, Matrix
from jointgraph.errors import InputError
from jointgraph.graphs.given import given_edges

UNREADABLE = (ValueError, EOFError, OSError, KeyError, zipfile.BadZipFile)


def read_features(path: Path) -> Matrix:
    """Read an n × d or n × K × d array from a `.npy` file, or from an `.npz` with one array."""
    X = _read_array(path)
    X = X.toarray() if sparse.issparse(X) else X
    if X.ndim not in (2, 3) or X.dtype.kind not in "biuf":
        raise InputError(
            f"{path} must hold n × d or n × K × d numbers, not {X.shape} of {X.dtype}."
        )
    if len(bad := np.argwhere(~np.isfinite(X))):
        raise InputError(
            f"{path} has NaN or infinity in row {bad[0, 0] + 1}, column {bad[0, -1] + 1}."
        )
    return X if X.dtype == np.float32 else X.astype(float)


def read_graph(path: Path, n: int) -> Graph:
    """Read the weights that `scipy.sparse.save_npz` or `numpy.save` wrote."""
    weights = _read_array(path)
    if weights.shape != (n, n):
        raise InputError(f"{path} has the shape {weights.shape}, but the table has {n} rows.")
    try:
        return given_edges(weights, n)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _read_array(path: Path) -> Graph:
    try:
        loaded = np.load(path, allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            return loaded
        with loaded:
            if "format" in loaded:
                return sparse.load_npz(path)
            arrays = list(loaded.values())
    except FileNotFoundError:
        raise InputError(f"There is no file {path}.") from None
    except UNREADABLE as error:
        raise InputError(
            f"{path} is not a whole .npy or .npz file of numbers. Write it with numpy.save or "
            "scipy.sparse.save_npz; pickled objects are not read."
        ) from error
    if len(arrays) != 1:
        raise InputError(f"{path} holds {len(arrays)} arrays. Save the one to use with numpy.save.")
    return arrays[0]

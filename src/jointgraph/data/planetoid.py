"""Cora, Citeseer and Pubmed, as Yang, Cohen and Salakhutdinov (2016) split them."""

import hashlib
import io
import pickle
import zipfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from jointgraph.arrays import UNLABELED
from jointgraph.data.dataset import Dataset
from jointgraph.data.networks import simple_graph
from jointgraph.data.official_splits import roles
from jointgraph.data.splits import Split
from jointgraph.errors import InputError

LABELS_PER_CLASS, VALIDATION = 20, 500

_PICKLES = ("allx", "ally", "tx", "ty", "graph")
# The catalog checks the files too, but a config can point it at others.
_SHA256 = {
    "cora": "7754f691d847adc09ee94f6abac821c65485fb81bcf9cfa6ae6870fce86fef9f",
    "citeseer": "50ec42587200c79b88a810a523b5718e70a633de8cac1e8d11f02821cc51744c",
    "pubmed": "9eec5edc07df38be720aeda94c661f8ab1390ab02c28ae19c3973dc15cb4f971",
}
_ADMITTED = {
    ("numpy", "ndarray"): np.ndarray,
    ("numpy", "dtype"): np.dtype,
    ("numpy.core.multiarray", "_reconstruct"): np.ndarray.__new__,
    ("scipy.sparse.csr", "csr_matrix"): sparse.csr_matrix,
    ("collections", "defaultdict"): defaultdict,
    ("__builtin__", "list"): list,
}


class ArrayUnpickler(pickle.Unpickler):
    """Builds arrays and plain containers, and calls nothing else."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _ADMITTED:
            raise pickle.UnpicklingError(f"{module}.{name} is no array.")
        return _ADMITTED[module, name]


def planetoid(archive: Path, name: str) -> Dataset:
    """Return bags of words, the citations and the split. 15 rows of Citeseer are empty."""
    with zipfile.ZipFile(archive) as files:
        pickles = [files.read(f"ind.{name}.{part}") for part in _PICKLES]
        test = np.array(files.read(f"ind.{name}.test.index").split(), dtype=int)
    if hashlib.sha256(b"".join(pickles)).hexdigest() != _SHA256.get(name):
        raise InputError(
            f"{archive} does not hold the public files of cora, citeseer or pubmed, and no other "
            "pickle is read. Give your own data as a table, with `features` and a `graph`."
        )
    allx, ally, tx, ty, citations = (
        ArrayUnpickler(io.BytesIO(data), encoding="latin1").load() for data in pickles
    )
    n, rows = test.max() + 1, np.concatenate([np.arange(len(ally)), test])
    X, labels = np.zeros((n, allx.shape[1]), dtype=np.float32), np.full(n, UNLABELED)
    X[rows] = np.vstack([allx.toarray(), tx.toarray()])
    labels[rows] = np.vstack([ally, ty]).argmax(axis=1)
    classes = [str(c) for c in range(ally.shape[1])]
    labeled = LABELS_PER_CLASS * len(classes)
    split = Split(np.arange(labeled), labeled + np.arange(VALIDATION), test)
    splits = {"planetoid": roles([split], n)}
    edges = np.array([(i, j) for i in citations for j in citations[i]]).T
    return Dataset(labels, classes, X, simple_graph(edges, n), official_splits=splits)

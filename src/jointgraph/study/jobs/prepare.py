"""From a data set to the files that learners read: features, and the labels that they may see."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED, Matrix, is_labeled
from jointgraph.calling import takes
from jointgraph.data.node_data import as_dataset
from jointgraph.data.splits import Split, only
from jointgraph.errors import InputError
from jointgraph.files import pack_graph, read_arrays, write_arrays, write_json
from jointgraph.stored_keys import pack_fields, unpack_fields
from jointgraph.study.entries import Entry, call, load
from jointgraph.study.jobs.task import stored_texts


def load_dataset(entry: Entry, inputs: Path, labels: Path, size: Path) -> None:
    """Store the inputs apart from the labels, which featurisers then cannot see."""
    dataset = as_dataset(call(entry, {}))
    if len(dataset.classes) < 2:
        raise InputError(f"A study needs two classes or more, but found only {dataset.classes}.")
    if len(dataset.inputs) != len(dataset.labels):
        raise InputError(f"There are {len(dataset.inputs)} rows but {len(dataset.labels)} labels.")
    has_tags = np.ndim(dataset.labels) > 1
    if has_tags and not (
        np.shape(dataset.labels)[1:] == (len(dataset.classes),)
        and np.isin(dataset.labels, (UNLABELED, 0, 1)).all()
    ):
        raise InputError("Several labels a row must be rows × classes, with 0, 1 or -1 in each.")
    if entry.get("measure") == "roc_auc" and (has_tags or len(dataset.classes) != 2):
        raise InputError(
            f"`measure: roc_auc` needs two classes, but this data set has {len(dataset.classes)}."
        )
    write_json(size, {"points": len(dataset.labels), "classes": len(dataset.classes)})
    domains = {} if dataset.domains is None else {"domains": dataset.domains}
    content: dict[str, Any] = {"n_classes": len(dataset.classes), **domains}
    if isinstance(dataset.inputs, list):
        # An array of strings would pad every text to the longest.
        content["texts"] = np.frombuffer(json.dumps(dataset.inputs).encode(), dtype=np.uint8)
    else:
        content["X"] = dataset.inputs
    if dataset.unseen is not None:
        content["unseen"] = dataset.unseen
    if dataset.descriptions:
        described = zip(dataset.classes, dataset.descriptions, strict=True)
        content["descriptions"] = json.dumps(dict(described))
    if dataset.hints is not None:
        content["hints"] = hints = np.asarray(dataset.hints)
        is_known = np.isin(hints, range(UNLABELED, len(dataset.classes)))
        if hints.ndim != 2 or len(hints) != len(dataset.labels) or not is_known.all():
            raise InputError("`hints` must be rows × sources, with a class's number or -1 in each.")
    write_arrays(inputs, content | pack_graph("graph", dataset.graph))
    truth = {"labels": dataset.labels, "classes": dataset.classes, **domains}
    write_arrays(labels, truth | pack_fields("official", dataset.official_splits))


def featurize(entry: Entry, inputs: Path, features: Path) -> None:
    arrays = read_arrays(inputs)
    texts = stored_texts(arrays)
    if entry["reads_texts"] and texts is None:
        raise InputError("This data set holds numbers, not texts. Give it `features: [raw]`.")
    if not entry["reads_texts"] and texts is not None:
        raise InputError("This data set holds texts. Choose features such as word2vec or ngrams.")
    offered = {"texts": texts, "X": arrays.get("X"), "unseen": arrays.get("unseen")}
    X = np.asarray(call(entry, {**offered, "n_classes": int(arrays.pop("n_classes"))}))
    if X.ndim not in (2, 3) or not np.isfinite(X).all():
        raise InputError(f"Features must be finite, n × d or n × K × d; these are {X.shape}.")
    write_arrays(features, {**arrays, "X": X})


def raw(X: Matrix) -> Matrix:
    """The featuriser of data that are numbers already."""
    return X


def split(entry: Entry, seed: int, labels: Path, known: Path, test: Path) -> None:
    """Store the labels that a learner may see apart from the test labels."""
    stored = read_arrays(labels)
    truth, names = y, classes = stored["labels"], stored["classes"].tolist()
    if truth.ndim > 1:  # rows with tags are drawn as one class
        y, classes = np.where(is_labeled(truth), 0, UNLABELED), ["labeled rows"]
    offered = {"labels": y, "classes": classes, "seed": seed, "domains": stored.get("domains")}
    offered["official_splits"] = unpack_fields("official", stored) or {}
    parts: Split = call(entry, offered)
    _check(parts, y, classes, is_official=takes(load(entry["function"]), "official_splits"))
    train = only(truth, parts.train)
    unlabeled = entry.get("settings", {}).get(
        "unlabeled", round(float(np.mean(~is_labeled(train))), 4)
    )
    write_arrays(known, {"train": train, "validation": only(truth, parts.validation)})
    write_arrays(test, {"test": only(truth, parts.test), "classes": names, "unlabeled": unlabeled})


def _check(parts: Split, y: np.ndarray, classes: list[str], is_official: bool) -> None:
    rows = np.concatenate([parts.train, parts.validation, parts.test]).astype(int)
    if len(np.unique(rows)) < len(rows):
        raise InputError("The split puts a row in more than one of train, validation and test.")
    if np.any(y[rows] == UNLABELED):
        raise InputError(
            f"The split uses row {rows[y[rows] == UNLABELED][0] + 1}, which has no label."
        )
    if len(parts.test) == 0:
        raise InputError("The split has no test rows.")
    # Texas has a class of one row. Learners need the last class, by which they count the others.
    needed = range(len(classes) - 1 if is_official else 0, len(classes))
    if missing := [classes[c] for c in needed if c not in y[parts.train]]:
        raise InputError(f"The split has no training row of class {missing[0]!r}.")

"""Texts with cheap, partly wrong labels: the votes of WRENCH's rules, and simulated columns."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from jointgraph.arrays import UNLABELED, Labels
from jointgraph.data.dataset import Dataset
from jointgraph.data.intents import intents
from jointgraph.data.official_splits import roles
from jointgraph.data.splits import Split

ACCURACIES, USUAL = (0.5, 0.9), 0.7
"""A simulated column's range over the classes, and the share of its mistakes that are the usual."""


def wrench(
    archive: Path, scored: str = "test", tagged: bool = False, voted: bool = True
) -> Dataset:
    """Return the texts of `train`, and after them those of `test`, or of `valid` for development.

    `tagged` drops the first word of each text of `test`, which there is its fine class.
    Without `voted`, the scored rows have no hints.
    """
    with zipfile.ZipFile(archive) as files:
        names, train, rest = (
            json.loads(files.read(f"{n}.json")) for n in ("label", "train", scored)
        )
    rows, unseen = (
        [*train.values(), *rest.values()],
        np.repeat([False, True], [len(train), len(rest)]),
    )
    texts, hints = [row["data"]["text"] for row in rows], np.array([r["weak_labels"] for r in rows])
    if tagged and scored == "test":
        texts[len(train) :] = [text.partition(" ")[2] for text in texts[len(train) :]]
    if not voted:
        hints[unseen] = UNLABELED
    labels, classes = (
        np.array([r["label"] for r in rows]),
        [names[str(c)] for c in range(len(names))],
    )
    return _with_hints(Dataset(labels, classes, texts, unseen=unseen), hints)


def simulated_intents(archive: Path, scored: str = "test", shuffled: bool = False) -> Dataset:
    whole = intents(archive, scored)
    return _with_hints(whole, simulated_column(whole.labels, shuffled))


def shuffled_wrench(archive: Path, scored: str = "test") -> Dataset:
    whole = wrench(archive, scored)
    return replace(whole, hints=simulated_column(whole.labels, shuffled=True))


def simulated_column(labels: Labels, shuffled: bool = False) -> Labels:
    """Each class has its own accuracy, and one class for which it is usually mistaken."""
    rng, n, count = np.random.default_rng(0), len(labels), labels.max() + 1
    accuracies = rng.permutation(np.linspace(*ACCURACIES, count))
    usual = rng.integers(1, count, count)[labels]
    steps = np.where(rng.random(n) < USUAL, usual, rng.integers(1, count, n))
    column = np.where(rng.random(n) < accuracies[labels], labels, (labels + steps) % count)
    return (rng.permutation(column) if shuffled else column)[:, None]


def _with_hints(dataset: Dataset, hints: Labels) -> Dataset:
    assert dataset.unseen is not None
    whole = Split(np.flatnonzero(~dataset.unseen), np.arange(0), np.flatnonzero(dataset.unseen))
    return replace(dataset, hints=hints, official_splits={"whole": roles([whole], len(hints))})

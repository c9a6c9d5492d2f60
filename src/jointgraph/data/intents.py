"""Intent classification, in Zhang et al.'s few-shot splits."""

import zipfile
from pathlib import Path

import numpy as np

from jointgraph.data.dataset import Dataset
from jointgraph.data.official_splits import roles
from jointgraph.data.splits import Split
from jointgraph.errors import InputError


def intents(archive: Path, scored: str = "test") -> Dataset:
    """Return the texts of `train`, and after them those of `test`, or of `valid` for development.

    A split labels the rows of `train_5` or `train_10`, and leaves the rest of `train` unlabeled.
    """
    if scored not in ("test", "valid"):
        raise InputError(f"scored must be test or valid, but is {scored!r}.")
    train = _examples(archive, "train")
    texts, names = zip(*train, *_examples(archive, scored), strict=True)
    classes, labels = np.unique(names, return_inverse=True)
    unseen = np.arange(len(texts)) >= len(train)
    row_of = {example: row for row, example in enumerate(train)}
    splits = {}
    for shots in (5, 10):
        labeled = np.array([row_of[example] for example in _examples(archive, f"train_{shots}")])
        split = Split(labeled, np.arange(0), np.flatnonzero(unseen))
        splits[f"{shots}-shot"] = roles([split], len(texts))
    return Dataset(labels, classes.tolist(), list(texts), official_splits=splits, unseen=unseen)


def _examples(archive: Path, part: str) -> list[tuple[str, str]]:
    with zipfile.ZipFile(archive) as files:
        texts, names = (files.read(f"{part}/{name}").splitlines() for name in ("seq.in", "label"))
    return [(text.decode(), name.decode()) for text, name in zip(texts, names, strict=True)]

"""Classes of short texts, most of them no topic: opinions, emotions and kinds of question."""

import csv
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from jointgraph.data import corpora
from jointgraph.data.dataset import Dataset

ROWS, LEAST = 2000, 80
"""A set is a sample of this size, in which a rare class is topped up so that 64 can be labeled."""
TOPICS = ["world", "sports", "business", "science"]


def numbered_lines(file: Path, classes: list[str]) -> Dataset:
    """Read lines like `1 a fine film`."""
    parts = (line.partition(" ") for line in _lines(file))
    return _sample((text, classes[int(number)]) for number, _, text in parts)


def emotion(file: Path) -> Dataset:
    parts = (line.rpartition(";") for line in _lines(file)[1:])
    return _sample(((text, name) for text, _, name in parts))


def ag_news(file: Path) -> Dataset:
    rows = csv.reader(_lines(file))
    return _sample(((f"{title} {lead}", TOPICS[int(n) - 1]) for n, title, lead in rows))


def trec(file: Path) -> Dataset:
    whole = corpora.trec(file)
    names = [whole.classes[label] for label in whole.labels]
    return _sample(zip(whole.inputs, names, strict=True))


def _lines(file: Path) -> list[str]:
    return [line.decode(corpora.ENCODING) for line in file.read_bytes().splitlines()]


def _sample(examples: Iterable[tuple[str, str]]) -> Dataset:
    """A text that is there twice counts once, lest a labeled copy give a test row away."""
    texts, names = zip(*{t.strip(): name for t, name in examples if t.strip()}.items(), strict=True)
    classes, labels = np.unique(names, return_inverse=True)
    order = np.random.default_rng(0).permutation(len(labels))
    firsts = np.concatenate([order[labels[order] == c][:LEAST] for c in range(len(classes))])
    rows = np.sort(np.r_[firsts, order[~np.isin(order, firsts)]][:ROWS])
    return Dataset(labels[rows], classes.tolist(), [texts[row] for row in rows])

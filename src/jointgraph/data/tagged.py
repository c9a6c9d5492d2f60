"""Benchmarks whose rows have several labels."""

import json
import zipfile
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.io import loadmat

from jointgraph.data.dataset import Dataset
from jointgraph.data.intents import intents
from jointgraph.data.networks import simple_graph
from jointgraph.data.official_splits import roles
from jointgraph.data.splits import Split

FOLDS = 20
PAIRED_TEXTS, PAIRED_SHARE = 3000, 0.1


def nlupp(archive: Path, domain: str) -> Dataset:
    """Return NLU++, whose split `twentieths` labels one fold and tests on the others."""
    with zipfile.ZipFile(archive) as files:
        folds = [json.loads(files.read(f"{domain}/fold{n}.json")) for n in range(FOLDS)]
        about = json.loads(files.read("ontology.json"))["intents"]
    rows = [row for fold in folds for row in fold]
    dataset = _tagged([row.get("intents", []) for row in rows], [row["text"] for row in rows])
    fold = np.repeat(range(FOLDS), [*map(len, folds)])
    splits = [
        Split(np.flatnonzero(fold == n), np.arange(0), np.flatnonzero(fold != n))
        for n in range(FOLDS)
    ]
    return replace(
        dataset,
        official_splits={"twentieths": roles(splits, len(rows))},
        descriptions=[about[name]["description"] for name in dataset.classes],
    )


def paired_intents(archive: Path) -> Dataset:
    """Return some training texts, of which a few have a second one appended, with its intent."""
    whole, paired = intents(archive), int(PAIRED_SHARE * PAIRED_TEXTS)
    assert whole.unseen is not None
    rows = np.random.default_rng(0).permutation(np.flatnonzero(~whole.unseen))
    members = [rows[[n, -1 - n] if n < paired else [n]] for n in range(PAIRED_TEXTS)]
    tags = [[whole.classes[whole.labels[row]] for row in each] for each in members]
    return _tagged(tags, [" ".join(str(whole.inputs[row]) for row in each) for each in members])


def matlab_graph(file: Path) -> Dataset:
    arrays = loadmat(file)
    return _of_graph(arrays["group"].toarray(), arrays["network"].nonzero())


def listed_graph(edges: Path, tags: Path) -> Dataset:
    """Each line of `tags` lists the nodes that have one."""
    ends, lines = np.loadtxt(edges, int).T, tags.read_text().splitlines()
    Y = np.zeros((ends.max() + 1, len(lines)))
    for tag, line in enumerate(lines):
        Y[np.array(line.split(), int), tag] = 1
    return _of_graph(Y, ends)


def _of_graph(Y: np.ndarray, ends: np.ndarray) -> Dataset:
    names = [*map(str, range(Y.shape[1]))]
    return Dataset(Y.astype(np.int8), names, np.zeros((len(Y), 0)), simple_graph(ends, len(Y)))


def _tagged(tags: Sequence[Collection[str]], texts: list[str]) -> Dataset:
    names = sorted({name for each in tags for name in each})
    return Dataset(np.array([np.isin(names, [*each]) for each in tags], np.int8), names, texts)

"""Class names and the flags, on data whose classes are known. Each function is a study's `loop`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.metrics import roc_auc_score

from jointgraph.arrays import UNLABELED, Labels, Matrix
from jointgraph.data.splits import only, shuffled_classes
from jointgraph.features.encoders import sentence_embeddings
from jointgraph.graphs.given import undirected
from jointgraph.labeling.round.class_names import NAME_WORTH
from jointgraph.labeling.round.labeling_round import label_rows
from jointgraph.labeling.round.linked import LinkGain
from jointgraph.labeling.round.ranking import looks_wrong
from jointgraph.study.simulations.loop import FIRST_LABELS

Records = Iterator[dict[str, Any]]


def class_names(X: Matrix, truth: Labels, classes: list[str], seed: int, **encoder: Any) -> Records:
    """Label by the classes' names, then with the first rows by priority, and then with more."""
    names = sentence_embeddings([name.replace("_", " ") for name in classes], **encoder)
    alone = label_rows(X, np.full(len(X), UNLABELED), seed, names=names)
    y = only(truth, alone.order[: FIRST_LABELS * len(names)])
    more = only(
        truth, np.concatenate([rows[:NAME_WORTH] for rows in shuffled_classes(truth, seed)])
    )
    for strategy, scores in {
        "nearest name": X @ names.T,
        "names": alone.probabilities,
        "names and labels": label_rows(X, y, seed, names=names).probabilities,
        "five labels a class": label_rows(X, more, seed).probabilities,
        "names and five labels a class": label_rows(X, more, seed, names=names).probabilities,
    }.items():
        error, expected = np.mean(scores.argmax(axis=1) != truth), 1 - scores.max(axis=1).mean()
        stated = None if strategy == "nearest name" else expected
        yield {"strategy": strategy, "round": 0, "error": error, "expected_error": stated}


def missing_classes(X: Matrix, truth: Labels, seed: int, missing: int, per_class: int) -> Records:
    """Leave `missing` classes without a label, and see whether their rows are flagged."""
    members, y = shuffled_classes(truth, seed), np.full(len(X), UNLABELED)
    taught = np.sort(np.random.default_rng(seed).permutation(len(members))[missing:])
    for number, each in enumerate(taught):
        y[members[each][:per_class]] = number
    done, new, rows = label_rows(X, y, seed), ~np.isin(truth, taught), y == UNLABELED
    assert done.labeler
    assert done.labeler.familiarity
    assert done.labeler.landmarks
    mass = done.labeler.familiarity.of(done.labeler.landmarks.around(X))
    yield {
        "strategy": "unfamiliar",
        "round": 0,
        "error": np.mean((taught[done.probabilities.argmax(axis=1)] != truth)[rows]),
        "mass_auroc": roc_auc_score(new[rows], -mass[rows]),
        "confidence_auroc": roc_auc_score(new[rows], -done.probabilities[rows].max(axis=1)),
        "missing_flagged": done.unfamiliar[new].mean(),
        "others_flagged": done.unfamiliar[rows & ~new].mean(),
        "missing_in_first_50": new[done.order[:50]].mean(),
    }


def random_links(
    X: Matrix, truth: Labels, seed: int, rows: int, labels: int, degree: int
) -> Records:
    """Link some rows at random, and see whether the links are said to have helped."""
    rng = np.random.default_rng(seed)
    sample, ends = rng.permutation(len(X))[:rows], rng.integers(rows, size=(2, rows * degree // 2))
    links = sparse.csr_array((np.ones(ends.shape[1]), tuple(ends)), shape=(rows, rows))
    y = np.full(rows, UNLABELED)
    classes, y[:labels] = np.unique(truth[sample[:labels]], return_inverse=True)
    done = label_rows(X[sample], y, seed, links=undirected(links))
    gain = LinkGain.of(done.held_out)
    assert gain
    error = np.mean((classes[done.predicted] != truth[sample])[labels:])
    verdicts = {"helped": int(gain.helped is True), "harmed": int(gain.helped is False)}
    yield {"strategy": "random links", "round": 0, "error": error, **verdicts}


def wrong_labels(X: Matrix, truth: Labels, seed: int, labels: int, wrong: int) -> Records:
    """Make `wrong` of `labels` random labels wrong, and see whether they are flagged."""
    rng, n_classes = np.random.default_rng(seed), truth.max() + 1
    rows = rng.choice(len(X), labels, replace=False)
    y = only(truth, rows)
    y[rows[:wrong]] = (y[rows[:wrong]] + rng.integers(1, n_classes, wrong)) % n_classes
    done = label_rows(X, y, seed)
    assert done.held_out
    flagged = done.held_out.rows[looks_wrong(done.held_out.probabilities, done.held_out.labels)]
    yield {
        "strategy": "suspect label",
        "round": 0,
        "error": np.mean((done.probabilities.argmax(axis=1) != truth)[y == UNLABELED]),
        "flags": len(flagged),
        "found": np.sum((y != truth)[flagged]),
    }

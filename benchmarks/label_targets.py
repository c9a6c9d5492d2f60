"""Measure what the loop study does not: class names, `unfamiliar` and `suspect label`.

python benchmarks/label_targets.py DATA_DIR CACHE [--only names unfamiliar suspect]

The intent sets are their `train` and `valid` texts. CACHE keeps their features between runs.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits
from sklearn.metrics import roc_auc_score

from jointgraph.arrays import UNLABELED, Labels, Matrix
from jointgraph.features.encoders import sentence_embeddings
from jointgraph.features.ngrams import Ngrams, dimensions_for
from jointgraph.files import read_arrays, write_arrays
from jointgraph.labeling.labeler import label_rows
from jointgraph.labeling.review import looks_wrong

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
PARTS = ("train", "valid")


def intents(args: argparse.Namespace, name: str, kind: str) -> tuple[Matrix, Labels, Matrix]:
    """Return the texts' features, their classes, and the features of the classes' names."""
    path = args.cache / f"{name}-{kind}.npz"
    if not path.exists():
        folder = args.data_dir / "intents" / name.upper()
        texts, labels = (
            {part: (folder / part / file).read_text("utf-8").splitlines() for part in PARTS}
            for file in ("seq.in", "label")
        )
        classes = np.unique(labels["train"])
        texts["names"] = [each.replace("_", " ") for each in classes]
        if kind == "minilm":
            arrays = {part: sentence_embeddings(texts[part], ENCODER) for part in texts}
        else:
            fitted = Ngrams.fit(texts["train"], dimensions_for(len(classes)))
            arrays = {part: fitted.transform(texts[part]) for part in texts}
        write_arrays(path, arrays | {f"y_{p}": classes.searchsorted(labels[p]) for p in PARTS})
    arrays = read_arrays(path)
    X, y = (np.concatenate([arrays[prefix + part] for part in PARTS]) for prefix in ("", "y_"))
    return X, y, arrays.get("names")


def names(args: argparse.Namespace) -> None:
    for name in ("banking77", "clinc150", "hwu64"):
        X, truth, named = intents(args, name, "minilm")
        y = np.full(len(X), UNLABELED)
        done = label_rows(X, y, names=named)
        first = done.order[: 2 * len(named)]
        y[first] = truth[first]
        scores = {"cosine alone": X @ named.T, "names": done.probabilities}
        if name != "clinc150":
            scores["and 2 labels a class"] = label_rows(X, y, names=named).probabilities
        errors = (f"{k} {np.mean(v.argmax(axis=1) != truth):.1%}" for k, v in scores.items())
        print(name, "error:", ", ".join(errors), flush=True)


def unfamiliar(args: argparse.Namespace) -> None:
    """A fifth of the classes has no label, and each of the others has ten."""
    for kind in ("minilm", "offline"):
        X, truth, _ = intents(args, "banking77", kind)
        for seed in args.seeds:
            rng, y = np.random.default_rng(seed), np.full(len(X), UNLABELED)
            taught = np.sort(rng.choice(77, 62, replace=False))
            for number, each in enumerate(taught):
                y[rng.choice(np.flatnonzero(truth == each), 10, replace=False)] = number
            done, unknown, rows = label_rows(X, y, seed), ~np.isin(truth, taught), y == UNLABELED
            assert done.labeler
            mass = done.labeler.familiarity.of(done.labeler.landmarks.around(X))
            figures = {
                "AUROC of mass": roc_auc_score(unknown[rows], -mass[rows]),
                "of confidence": roc_auc_score(
                    unknown[rows], -done.probabilities[rows].max(axis=1)
                ),
                "flagged of unlabeled classes": done.unfamiliar[unknown].mean(),
                "of the others": done.unfamiliar[rows & ~unknown].mean(),
                "their share of the first 50 rows": unknown[done.order[:50]].mean(),
            }
            print(kind, seed, ", ".join(f"{k} {v:.3f}" for k, v in figures.items()), flush=True)


def suspect(args: argparse.Namespace) -> None:
    """Ten of 200 labels of the digits are made wrong."""
    X, truth = load_digits(return_X_y=True)
    for seed in args.seeds:
        rng, y = np.random.default_rng(seed), np.full(len(X), UNLABELED)
        rows = rng.choice(len(X), 200, replace=False)
        y[rows] = (truth[rows] + np.r_[rng.integers(1, 10, 10), np.zeros(190, int)]) % 10
        check = label_rows(X, y, seed).check
        assert check
        flagged = check.rows[looks_wrong(check.probabilities, check.labels)]
        print(f"{np.sum((y != truth)[flagged])} of 10 errors are among {len(flagged)} flags")


def main() -> None:
    measures = {each.__name__: each for each in (names, unfamiliar, suspect)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--only", nargs="+", choices=measures, default=[*measures])
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    args = parser.parse_args()
    for name in args.only:
        measures[name](args)


if __name__ == "__main__":
    main()

"""Error of the default JointGraphClassifier beside tuned scikit-learn baselines, with 10% labels.

python benchmarks/estimator_accuracy.py --data-dir DIR --out results/published/estimator

DIR holds 20news-bydate.tar.gz, train_5500.label and the word vectors.
"""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.neighbors import kneighbors_graph
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import LabelSpreading
from threadpoolctl import threadpool_limits

from jointgraph import JointGraphClassifier, LabeledKFold
from jointgraph.arrays import UNLABELED, Labels, Matrix
from jointgraph.classifiers.inputs import standardised
from jointgraph.data.corpora import newsgroups, trec
from jointgraph.data.digits import digits
from jointgraph.features.word_vectors import embed_texts
from jointgraph.files import write_text

LABELED_SHARE = 0.1
GROUPS = {
    "comp": ["comp.sys.ibm.pc.hardware", "comp.sys.mac.hardware"],
    "rel": ["alt.atheism", "soc.religion.christian"],
    "sports": ["rec.sport.baseball", "rec.sport.hockey"],
}
NEIGHBORS = (5, 7, 10, 20, 40)
ALPHAS = (0.2, 0.5, 0.8, 0.9, 0.99)
LOGISTIC_GRID = {
    "scale": ["passthrough", StandardScaler()],
    "model__C": [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 10],
}


def datasets(folder: Path, vectors: str) -> Iterator[tuple[str, Matrix, Labels]]:
    corpora = {
        name: newsgroups(folder / "20news-bydate.tar.gz", groups) for name, groups in GROUPS.items()
    }
    corpora["trec"] = trec(folder / "train_5500.label")
    for name, corpus in corpora.items():
        yield name, embed_texts(corpus.inputs, folder / vectors), corpus.labels
    images = digits()
    yield "digits", images.inputs, images.labels


def tuned_logistic(X: Matrix, y: Labels, seed: int) -> Labels:
    X, labeled = standardised(X), y != UNLABELED
    pipeline = Pipeline([("scale", "passthrough"), ("model", LogisticRegression(max_iter=1000))])
    search = GridSearchCV(pipeline, LOGISTIC_GRID, cv=LabeledKFold(random_state=seed))
    return search.fit(X[labeled], y[labeled]).predict(X)


def tuned_spreading(X: Matrix, y: Labels, seed: int) -> Labels:
    """Choose k and alpha by hiding each fold's labels, with its rows kept in the graph."""
    graphs = {k: kneighbors_graph(X, k, include_self=True) for k in NEIGHBORS}
    folds = [test for _, test in LabeledKFold(random_state=seed).split(X, y)]

    def hits(k: int, alpha: float, test: np.ndarray) -> int:
        visible = y.copy()
        visible[test] = UNLABELED
        # The graph that kernel="knn" builds, without searching for neighbours in every fold.
        model = LabelSpreading(kernel=lambda *_: graphs[k].copy(), alpha=alpha, max_iter=100)
        return int(np.sum(model.fit(X, visible).transduction_[test] == y[test]))

    grid = [(k, alpha) for k in NEIGHBORS for alpha in ALPHAS]
    k, alpha = max(grid, key=lambda point: sum(hits(*point, test) for test in folds))
    model = LabelSpreading(kernel="knn", n_neighbors=k, alpha=alpha, max_iter=100)
    return model.fit(X, y).transduction_


def errors(X: Matrix, truth: Labels, seed: int) -> dict[str, float]:
    _, hidden = train_test_split(
        np.arange(len(X)), train_size=LABELED_SHARE, stratify=truth, random_state=seed
    )
    y = truth.copy()
    y[hidden] = UNLABELED
    start = process_time()
    model = JointGraphClassifier(random_state=seed).fit(X, y)
    seconds = process_time() - start
    predictions = {
        "label_spreading": tuned_spreading(X, y, seed),
        "logistic_regression": tuned_logistic(X, y, seed),
        "jointgraph": model.transduction_,
    }
    return {
        **{name: np.mean(guess[hidden] != truth[hidden]) for name, guess in predictions.items()},
        "own_estimate": 1 - model.held_out_.accuracy,
        "fit_seconds": seconds,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--vectors", default="word2vec_sample.zip", help="a file in --data-dir")
    parser.add_argument("--seeds", type=int, nargs="+", default=range(5))
    parser.add_argument("--out", type=Path, help="a folder for accuracy.csv and summary.csv")
    arguments = parser.parse_args()

    warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is part of the baseline
    with threadpool_limits(1):
        runs = pd.DataFrame(
            {"dataset": name, "seed": seed, **errors(X, truth, seed)}
            for name, X, truth in datasets(arguments.data_dir, arguments.vectors)
            for seed in arguments.seeds
        )
    summary = runs.drop(columns="seed").groupby("dataset", sort=False).mean()
    summary.loc["mean"] = summary.mean()
    print(summary.round(3).to_string())
    if arguments.out:
        write_text(arguments.out / "accuracy.csv", runs.round(4).to_csv(index=False))
        write_text(arguments.out / "summary.csv", summary.round(4).to_csv())


if __name__ == "__main__":
    main()

"""The paper's corpora and the digits as tables, for the benchmarks of `jointgraph label`."""

import argparse
import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits

from jointgraph.arrays import UNLABELED, Indices, Labels
from jointgraph.data import corpora
from jointgraph.features.column_kinds import choose_columns
from jointgraph.features.table_features import TableFeaturizer
from jointgraph.labeling.task import Result, label_features
from jointgraph.tables.labels import LabeledTable
from jointgraph.tables.table import Table

NEWSGROUPS = {
    "comp": ["comp.sys.ibm.pc.hardware", "comp.sys.mac.hardware"],
    "rel": ["alt.atheism", "soc.religion.christian"],
    "sports": ["rec.sport.baseball", "rec.sport.hockey"],
}
NEW_ROWS, MAX_ROWS = 300, 2_500


class Task:
    """A table with known classes, featurised once, and further rows for `predict`."""

    def __init__(self, name: str, columns: dict[str, list[str]], truth: Labels) -> None:
        def part(rows: Indices) -> tuple[Table, Labels]:
            cells = {column: [values[row] for row in rows] for column, values in columns.items()}
            return Table(name, cells, rows.tolist()), truth[rows]

        order = np.random.default_rng(0).permutation(len(truth))
        self.name = name
        self.new_table, self.new_truth = part(order[:NEW_ROWS])
        self.table, self.truth = part(order[NEW_ROWS:][:MAX_ROWS])
        self.kinds = choose_columns(self.table)
        self.featurizer, self.features = TableFeaturizer.fit(self.table, self.kinds)

    def label(self, rows: Indices, given: Labels, seed: int) -> tuple[Result, Labels]:
        """Run with only `rows` labeled. Return the result, and what each of its classes is."""
        y = np.full(len(self.truth), UNLABELED)
        classes, y[rows] = np.unique(given, return_inverse=True)
        data = LabeledTable(self.table, "label", [*map(str, classes)], y)
        return label_features(data, self.kinds, self.featurizer, self.features, seed), classes


def tasks(data_dir: Path) -> Iterator[Task]:
    for name, groups in NEWSGROUPS.items():
        posts = corpora.newsgroups(data_dir / "20news-bydate.tar.gz", groups)
        yield Task(name, {"text": list(posts.inputs)}, posts.labels)
    questions = corpora.trec(data_dir / "train_5500.label")
    yield Task("trec", {"text": list(questions.inputs)}, questions.labels)
    pixels, digits = load_digits(return_X_y=True)
    columns = {f"pixel{i}": [f"{value:g}" for value in pixels[:, i]] for i in range(64)}
    yield Task("digits", columns, digits)


def arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data_dir", type=Path, help="the folder with the paper's corpora")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2, 3, 4])
    parser.add_argument("--labels", type=int, default=200, help="how many rows are labeled")
    logging.disable(logging.WARNING)
    return parser.parse_args()

"""A selected model's embeddings and graphs, with the true classes to colour them by."""

from pathlib import Path
from typing import Any

from jointgraph.arrays import UNLABELED, Graph, Labels, Mask, Matrix, rarest_tags
from jointgraph.files import read_arrays, unpack_graph
from jointgraph.report.results import split_name
from jointgraph.tables.label_cells import NONE


class Snapshot:
    def __init__(self, path: Path, labels: Path, run: dict[str, Any]) -> None:
        self._arrays = read_arrays(path)
        truth = read_arrays(labels)
        self.X: Matrix = self._arrays["X"]
        self.labeled: Mask = self._arrays["y"] != UNLABELED
        self.truth: Labels = truth["labels"]
        self.classes: list[str] = truth["classes"].tolist()
        if self.truth.ndim > 1:
            self.truth, self.classes = rarest_tags(self.truth), [*self.classes, NONE]
        self.selected_round = int(self._arrays["selected"])
        self.last_round = int(self._arrays["last"])
        self.name = f"{run['dataset']}, {split_name(run['split'])}, seed {run['seed']}"

    def graph(self, number: int) -> Graph:
        return unpack_graph(f"{number}/graph", self._arrays)

    def embedding(self, number: int) -> Matrix:
        return self._arrays[f"{number}/embedding"]

"""Keep the rounds of a selected model, so that figures are redrawn without training."""

from pathlib import Path
from typing import Any

import numpy as np

from jointgraph.files import read_json, write_arrays
from jointgraph.study.entries import Entry
from jointgraph.study.jobs.task import Task
from jointgraph.study.stored import pack_graph


def take_snapshot(task: Task, name: str, method: Entry, selected: Path, path: Path) -> None:
    """Store the embedding and graph of rounds 1, 2, the selected one and the last one run."""
    model = next(m for m in read_json(selected) if m["method"] == name and m["rounds"])
    last = len(model["rounds"])
    arrays: dict[str, Any] = {
        "X": task.offered["X"],
        "y": task.offered["y"],
        "last": last,
        "selected": model["round"],
    }
    for number, (_, candidate) in zip(
        range(1, last + 1), task.candidates(method, model["point"]), strict=False
    ):
        if number in (1, 2, model["round"], last):
            arrays.update(pack_graph(f"{number}/graph", candidate.graph))
            if candidate.embedding is not None:
                arrays[f"{number}/embedding"] = candidate.embedding.astype(np.float32)
    write_arrays(path, arrays)

from pathlib import Path

from jointgraph.files import read_arrays, read_json
from jointgraph.study.entries import Spec
from jointgraph.study.jobs.export import export
from jointgraph.study.jobs.scoring import points_table
from jointgraph.study.jobs.task import Task


def main(
    spec: Spec,
    features: Path,
    known: Path,
    seen: Path,
    test: Path,
    seed: int,
    selected: Path,
    folder: Path,
) -> None:
    labels = read_arrays(known) | read_arrays(test)
    folder.mkdir(exist_ok=True)
    for model, choice in zip(spec["models"], read_json(selected), strict=True):
        if model["maker"]:
            task = Task(features, seen, seed)
            _, candidate = next(task.rounds(model["maker"], choice["point"], [choice["round"]]))
            name = f"{model['method']}+{model['classifier']}"
            points = points_table([choice], labels, spreadsheet=False)
            points = points.rename(columns={name: "prediction"})
            export(task, candidate, points.to_dict("records"), folder / name)

import os
from pathlib import Path

from jointgraph.files import read_arrays, write_json
from jointgraph.labeling.loop import simulate
from jointgraph.study.entries import Spec


def main(spec: Spec, features: Path, labels: Path, records: Path) -> None:
    X, truth, run = read_arrays(features)["X"], read_arrays(labels)["labels"], spec["run"]
    rows = [run | row for row in simulate(X, truth, run["seed"], **spec["loop"])]
    write_json(records, {"commit": os.environ.get("JOINTGRAPH_COMMIT", ""), "rows": rows})

import os
from pathlib import Path

from jointgraph.files import read_arrays, write_json
from jointgraph.study.entries import Spec
from jointgraph.study.jobs.loop import play


def main(spec: Spec, features: Path, labels: Path, graded: Path) -> None:
    rows = play(spec["loop"], read_arrays(features) | read_arrays(labels), spec["run"])
    write_json(graded, {"commit": os.environ.get("JOINTGRAPH_COMMIT", ""), "rows": rows})

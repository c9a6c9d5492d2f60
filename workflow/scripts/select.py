from pathlib import Path

from jointgraph.files import write_json
from jointgraph.study.entries import Spec
from jointgraph.study.jobs.selection import select


def main(spec: Spec, selected: Path) -> None:
    write_json(selected, [select(model) for model in spec["models"]])

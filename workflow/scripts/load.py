from pathlib import Path

from jointgraph.study.entries import Spec
from jointgraph.study.jobs.prepare import load_dataset


def main(spec: Spec, inputs: Path, labels: Path, size: Path) -> None:
    load_dataset(spec["dataset"], inputs, labels, size)

from pathlib import Path

from jointgraph.study.entries import Spec
from jointgraph.study.jobs.prepare import split


def main(spec: Spec, seed: int, labels: Path, known: Path, test: Path) -> None:
    split(spec["split"], seed, labels, known, test)

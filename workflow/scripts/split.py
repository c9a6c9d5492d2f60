from pathlib import Path

from jointgraph.study.jobs.prepare import split
from jointgraph.study.jobs.runner import Spec, run


def main(spec: Spec, seed: int, labels: Path, known: Path, test: Path) -> None:
    split(spec["split"], seed, labels, known, test)


run(main)

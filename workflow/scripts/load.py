from pathlib import Path

from jointgraph.study.jobs.prepare import load_dataset
from jointgraph.study.jobs.runner import Spec, run


def main(spec: Spec, inputs: Path, labels: Path) -> None:
    load_dataset(spec["dataset"], inputs, labels)


run(main)

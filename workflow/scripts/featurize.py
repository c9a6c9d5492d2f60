from pathlib import Path

from jointgraph.study.entries import Spec
from jointgraph.study.jobs.prepare import featurize


def main(spec: Spec, inputs: Path, features: Path) -> None:
    featurize(spec["featuriser"], inputs, features)

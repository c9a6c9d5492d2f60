from pathlib import Path

from jointgraph.study.jobs.prepare import featurize
from jointgraph.study.jobs.runner import Spec, run


def main(spec: Spec, inputs: Path, features: Path) -> None:
    featurize(spec["featuriser"], inputs, features)


run(main)

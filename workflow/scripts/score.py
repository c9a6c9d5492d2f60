from pathlib import Path

from jointgraph.study.jobs.runner import Spec, run
from jointgraph.study.jobs.scoring import score


def main(
    spec: Spec, selected: Path, known: Path, test: Path, graded: Path, predictions: Path
) -> None:
    score(spec["run"], selected, known, test, graded, predictions)


run(main)

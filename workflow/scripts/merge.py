from pathlib import Path

from jointgraph.study.jobs.runner import Spec, run
from jointgraph.study.jobs.scoring import merge


def main(spec: Spec, graded: list[Path], results: list[Path]) -> None:
    merge(graded, results)


run(main)

from pathlib import Path

from jointgraph.study.jobs.publishing import verify
from jointgraph.study.jobs.runner import run


def main(scores: Path, published: Path, tolerance: float) -> None:
    print(verify(scores, published, tolerance))


run(main)

from pathlib import Path

from jointgraph.study.jobs.publishing import verify


def main(scores: Path, published: Path, tolerance: float) -> None:
    print(verify(scores, published, tolerance))

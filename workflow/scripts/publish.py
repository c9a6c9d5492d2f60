from pathlib import Path

from jointgraph.study.jobs.publishing import publish


def main(files: list[Path], target: Path) -> None:
    publish(files, target)

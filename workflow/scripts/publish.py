from pathlib import Path

from jointgraph.study.jobs.publishing import publish
from jointgraph.study.jobs.runner import run


def main(files: list[Path], target: Path) -> None:
    publish(files, target)


run(main)

from pathlib import Path

from jointgraph.study.jobs.runner import Spec, run
from jointgraph.study.jobs.selection import select


def main(spec: Spec, selected: Path) -> None:
    select(spec["models"], selected)


run(main)

from pathlib import Path

from jointgraph.study.entries import Spec
from jointgraph.study.jobs.task import Task, build_graphs


def main(spec: Spec, features: Path, graphs: Path) -> None:
    build_graphs(Task(features), spec["method"], spec["points"], graphs)

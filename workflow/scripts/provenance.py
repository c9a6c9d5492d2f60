from pathlib import Path

from jointgraph.files import write_json
from jointgraph.study.csv_files import read_graded
from jointgraph.study.entries import Spec
from jointgraph.study.jobs.provenance import describe


def main(spec: Spec, data: list[Path], graded: list[Path], provenance: Path) -> None:
    commits = {commit for path in graded for commit in read_graded(path).get("commits", [])}
    write_json(provenance, describe(spec["config"], data, commits) | {"modules": spec["modules"]})

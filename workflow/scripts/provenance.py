from pathlib import Path

from jointgraph.files import read_json, write_json
from jointgraph.study.entries import Spec
from jointgraph.study.jobs.provenance import describe


def main(spec: Spec, data: list[Path], graded: list[Path], provenance: Path) -> None:
    commits = {commit for path in graded for commit in read_json(path).get("commits", [])}
    write_json(provenance, describe(spec["config"], data, commits))

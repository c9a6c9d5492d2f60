from pathlib import Path

from jointgraph.files import write_json
from jointgraph.study.entries import Spec
from jointgraph.study.jobs import selection


def main(spec: Spec, shortlist: Path) -> None:
    write_json(shortlist, selection.shortlist(selection.candidates(spec["model"]), spec["size"]))

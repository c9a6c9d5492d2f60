from pathlib import Path

from jointgraph.files import write_json
from jointgraph.study.jobs import selection
from jointgraph.study.jobs.runner import Spec, run
from jointgraph.study.records import read_records


def main(spec: Spec, records: list[Path], shortlist: Path) -> None:
    candidates = read_records(records, spec["last_round"])
    write_json(shortlist, selection.shortlist(candidates, spec["size"]))


run(main)

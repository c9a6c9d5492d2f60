from pathlib import Path

from jointgraph.files import write_json
from jointgraph.study.jobs.provenance import describe
from jointgraph.study.jobs.runner import Spec, run


def main(spec: Spec, data: list[Path], provenance: Path) -> None:
    write_json(provenance, describe(spec["config"], data))


run(main)

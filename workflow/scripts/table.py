from pathlib import Path

from jointgraph.report.formats import write_table
from jointgraph.report.results import Results
from jointgraph.study.entries import Spec, call


def main(spec: Spec, results: list[Path], files: list[Path]) -> None:
    entry = spec["table"]
    table = call(entry, {"results": Results.read(*results, **spec["roles"])})
    for file in files:
        write_table(file, table, entry["title"], entry["caption"])

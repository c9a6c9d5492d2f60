from pathlib import Path

from jointgraph.report.formats import write_table
from jointgraph.report.labels import labeled_table
from jointgraph.report.results import Results
from jointgraph.study.entries import Spec, call


def main(spec: Spec, results: list[Path], files: list[Path]) -> None:
    entry, read = spec["table"], Results.read(*results, **spec["roles"])
    table = labeled_table(call(entry, {"results": read}), read.labels)
    for file in files:
        write_table(file, table, entry["title"], read.explained(entry["caption"]), **spec["latex"])

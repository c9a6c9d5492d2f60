from pathlib import Path

from jointgraph.report.labels import labeled_figure
from jointgraph.report.results import Results
from jointgraph.report.snapshots import Snapshot
from jointgraph.report.style import save, styled
from jointgraph.study.entries import Spec, call


def main(
    spec: Spec, results: list[Path], snapshots: list[Path], labels: list[Path], files: list[Path]
) -> None:
    pictured = {
        method: Snapshot(path, labels[0], spec["run"])
        for method, path in zip(spec["methods"], snapshots, strict=True)
    }
    offered = {"results": Results.read(*results, **spec["roles"]), "snapshots": pictured}
    with styled():
        save(labeled_figure(call(spec["figure"], offered), spec["roles"]["labels"]), files)

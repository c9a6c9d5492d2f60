from pathlib import Path

from jointgraph.files import read_json
from jointgraph.report.page import write_latex_document, write_page
from jointgraph.study.entries import Spec


def main(spec: Spec, scores: Path, provenance: Path, page: Path, latex: Path) -> None:
    write_page(page, scores, read_json(provenance), spec["tables"], spec["figures"])
    write_latex_document(latex, scores.parent, spec["tables"])

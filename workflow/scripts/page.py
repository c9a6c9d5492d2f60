from pathlib import Path

from jointgraph.files import read_json
from jointgraph.report.page import write_latex_document, write_page
from jointgraph.study.entries import Spec


def main(spec: Spec, scores: Path, provenance: Path, page: Path, latex: Path) -> None:
    exhibits = spec["tables"], spec["figures"]
    write_page(page, scores, read_json(provenance), *exhibits, spec["protocol"], spec["labels"])
    write_latex_document(latex, scores.parent, spec["tables"])

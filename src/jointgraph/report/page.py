"""A study's results as one self-contained page, and its tables as one LaTeX document."""

import base64
import html
import json
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
import yaml

from jointgraph.files import write_text
from jointgraph.report.formats import HTML_STYLE, as_sentence
from jointgraph.report.labels import labeled
from jointgraph.report.results import read_frame

Exhibits = list[dict[str, str]]


def write_page(
    path: Path,
    scores: Path,
    provenance: dict[str, Any],
    tables: Exhibits,
    figures: Exhibits,
    protocol: str | None,
    labels: dict[str, str],
) -> None:
    root = scores.parent
    for table in tables:
        page = (root / "tables" / f"{table['name']}.html").read_text("utf-8")
        heading = html.escape(f"{as_sentence(table['title'])} ")
        table["html"] = page.partition("</style>")[2].replace(heading, "", 1)
    for figure in figures:
        picture = (root / "figures" / f"{figure['name']}.png").read_bytes()
        figure["png"] = base64.b64encode(picture).decode()
    rows = read_frame(scores).to_dict("records")
    models = [row | {"params": json.loads(row["params"])} for row in rows]
    source = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    template = jinja2.Template(
        source, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    config = yaml.safe_dump(
        provenance["config"], sort_keys=False, default_flow_style=None, allow_unicode=True
    )
    page = template.render(
        tables=tables,
        figures=figures,
        models=models,
        style=HTML_STYLE,
        config_text=config,
        protocol=protocol,
        labeled=partial(labeled, labels=labels),
        **provenance,
    )
    write_text(path, page)


def write_latex_document(path: Path, root: Path, tables: Exhibits) -> None:
    bodies = [(root / "tables" / f"{table['name']}.tex").read_text("utf-8") for table in tables]
    preamble = [
        r"\documentclass{article}",
        r"\usepackage[textwidth=5.5in,textheight=9in]{geometry}",
        *[r"\usepackage{booktabs}"] * any(r"\toprule" in body for body in bodies),
        r"\begin{document}",
    ]
    body = "\\clearpage\n".join(bodies) or "No tables."
    write_text(path, "\n".join([*preamble, body, "\\end{document}\n"]))

"""A table as CSV, Markdown, LaTeX or HTML. Whatever its cells hold stays text.

pandas writes the CSV and the HTML. Its Markdown writer needs another package.
"""

import html
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from jointgraph.files import write_text
from jointgraph.report.latex import as_latex
from jointgraph.report.table import Cell, ResultTable
from jointgraph.tables.spreadsheet import spreadsheet_safe

HTML_STYLE = (
    "table{border-collapse:collapse;font:14px system-ui,sans-serif;margin:1em 1em 1em 0}"
    "th,td{padding:.25em .4em .25em 1.2em;text-align:right;white-space:nowrap}"
    "td{font-variant-numeric:tabular-nums}thead{border-bottom:1px solid}"
    ".text{text-align:left;white-space:normal}"
    ".mark{display:inline-block;width:0;font-size:75%;vertical-align:top}"
    "td b{font-weight:inherit;-webkit-text-stroke:.6px}"  # bold digits would be wider
    "tbody tr:nth-child(even){background:#f3f4f6}"
)


def write_table(path: Path, table: ResultTable, title: str, caption: str, **latex: Any) -> None:
    writers: dict[str, Callable[[ResultTable, str], str]] = {
        ".csv": as_csv,
        ".md": as_markdown,
        ".tex": partial(as_latex, label=path.stem, **latex),
        ".html": as_html,
    }
    text = f"{as_sentence(title)} {caption} {table.note}".strip()
    write_text(path, writers[path.suffix](table, text))


def as_sentence(title: str) -> str:
    return title if title.endswith((".", "?", "!")) else f"{title}."


def as_csv(table: ResultTable, caption: str) -> str:
    safe = table.data.map(
        lambda value: spreadsheet_safe(value) if isinstance(value, str) else value
    )
    return safe.to_csv(index=False, float_format="%.6g", lineterminator="\n")


def as_markdown(table: ResultTable, caption: str) -> str:
    def escape(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", text.replace("\n", " "))

    def marked(cell: Cell) -> str:
        # Markdown cannot hang a mark in the margin. In front, it leaves the digits aligned.
        text = f"**{escape(cell.text)}**" if cell.bold else escape(cell.text)
        return f"{cell.marks} {text}" if cell.marks else text

    alignment = [":--" if i < table.text_columns else "--:" for i in range(len(table.header))]
    body = [[*map(marked, row)] for row in table.rows]
    lines = [f"| {' | '.join(row)} |" for row in [[*map(escape, table.header)], alignment, *body]]
    return "\n".join([escape(caption), "", *lines, ""])


def as_html(table: ResultTable, caption: str) -> str:
    def marked(column: int, cell: Cell) -> str:
        text = html.escape(cell.text.replace("\n", " "))
        text = f"<b>{text}</b>" if cell.bold else text
        if cell.marks:
            text += f'<span class="mark">{cell.marks}</span>'
        return f'<div class="text">{text}</div>' if column < table.text_columns else text

    header, *body = (
        [marked(*cell) for cell in enumerate(row)] for row in [map(Cell, table.header), *table.rows]
    )
    cells = pd.DataFrame(body, columns=header).to_html(index=False, escape=False, border=0)
    return (
        f'<!doctype html><meta charset="utf-8"><style>{HTML_STYLE}</style>\n'
        f'<p class="caption">{html.escape(caption)}</p>\n<div class="wide">{cells}</div>\n'
    )

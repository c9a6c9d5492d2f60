"""A table as CSV, Markdown, LaTeX or HTML. Whatever its cells hold stays text.

pandas writes the CSV and the HTML. Its LaTeX writer leaves <, >, | and Greek letters unescaped, so
the escaping would stay here. Its Markdown writer needs another package, to replace three lines.
"""

import html
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from jointgraph.files import write_text
from jointgraph.report.table import Cell, ResultTable
from jointgraph.tables.spreadsheet import spreadsheet_safe

LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    "[": "{[}",
    "*": "{*}",
    "\n": " ",
    "±": r"$\pm$",
    "×": r"$\times$",
    "†": r"$\dagger$",
    "‡": r"$\ddagger$",
    "−": "$-$",
    "\N{FIGURE SPACE}": r"\phantom{0}",
    "–": "--",
    "α": r"$\alpha$",
    "β": r"$\beta$",
    "γ": r"$\gamma$",
    "Θ": r"$\Theta$",
}
LONG_CELL = 45
ROWS_ON_A_PAGE = 45
HTML_STYLE = (
    "table{border-collapse:collapse;font:14px system-ui,sans-serif;margin:1em 1em 1em 0}"
    "th,td{padding:.25em .4em .25em 1.2em;text-align:right;white-space:nowrap}"
    "td{font-variant-numeric:tabular-nums}thead{border-bottom:1px solid}"
    ".text{text-align:left;white-space:normal}"
    ".mark{display:inline-block;width:0;font-size:75%;vertical-align:top}"
    "td b{font-weight:inherit;-webkit-text-stroke:.6px}"  # bold digits would be wider
    "tbody tr:nth-child(even){background:#f3f4f6}"
)


def write_table(path: Path, table: ResultTable, title: str, caption: str) -> None:
    writers: dict[str, Callable[[ResultTable, str], str]] = {
        ".csv": as_csv,
        ".md": as_markdown,
        ".tex": partial(as_latex, label=path.stem),
        ".html": as_html,
    }
    write_text(path, writers[path.suffix](table, f"{title}. {caption} {table.note}".strip()))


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


def as_latex(table: ResultTable, caption: str, label: str = "") -> str:
    """Return `table` environments that need no package, one for each page of rows."""

    def column(i: int) -> str:
        if i >= table.text_columns:
            return "r"
        return (
            "p{0.55\\linewidth}" if any(len(row[i].text) > LONG_CELL for row in table.rows) else "l"
        )

    def marked(cell: Cell) -> str:
        text = latex_text(cell.text)
        if cell.bold:  # in the series whose digits are no wider
            text = rf"{{\fontseries{{b}}\selectfont {text}}}"
        return (
            rf"{text}\rlap{{\textsuperscript{{{latex_text(cell.marks)}}}}}" if cell.marks else text
        )

    body = [" & ".join(map(marked, row)) + r" \\" for row in table.rows]
    # LaTeX numbers the tables itself.
    caption = latex_text(re.sub(r"^Table \w+: (.)", lambda match: match[1].upper(), caption))
    heading = rf"\caption{{{caption}}}"
    if label:
        heading += rf"\label{{tab:{re.sub('[^A-Za-z0-9.-]', '-', label)}}}"
    lines = []
    for start in range(0, max(len(body), 1), ROWS_ON_A_PAGE):
        lines += [
            r"\begin{table}[htbp]",
            r"\centering\footnotesize",
            (r"\caption{Continued.}" if start else heading) + r"\smallskip",
            rf"\begin{{tabular}}{{{''.join(map(column, range(len(table.header))))}}}",
            r"\hline",
            " & ".join(map(latex_text, table.header)) + r" \\ \hline",
            *body[start : start + ROWS_ON_A_PAGE],
            r"\hline",
            r"\end{tabular}",
            r"\end{table}",
        ]
    return "\n".join([*lines, ""])


def latex_text(text: str) -> str:
    """Escape text. A letter that pdfLaTeX has no glyph for is written as its code point."""
    return "".join(
        LATEX.get(c, c if c.isascii() or "À" <= c <= "ÿ" else f"U+{ord(c):04X}") for c in text
    )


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

"""A table as CSV, Markdown, LaTeX or HTML. Whatever its cells hold stays text."""

import html
import re
from collections.abc import Callable
from pathlib import Path

from jointgraph.files import write_text
from jointgraph.report.table import Cell, Table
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
    "–": "--",
    "α": r"$\alpha$",
    "β": r"$\beta$",
    "γ": r"$\gamma$",
    "Θ": r"$\Theta$",
}
LONG_CELL = 45
ROWS_ON_A_PAGE = 45
HTML_STYLE = (
    "table{border-collapse:collapse;font:14px system-ui,sans-serif;margin:1em 0}"
    "th,td{padding:.25em .7em;text-align:right;white-space:nowrap}"
    "td{font-variant-numeric:tabular-nums}"
    ".text{text-align:left;white-space:normal}thead{border-bottom:1px solid}"
    "tbody tr:nth-child(even){background:#f3f4f6}caption{text-align:left;padding:.5em 0}"
)


def write_table(path: Path, table: Table, title: str, caption: str) -> None:
    render = {".csv": as_csv, ".md": as_markdown, ".tex": as_latex, ".html": as_html}[path.suffix]
    write_text(path, render(table, f"{title}. {caption}"))


def as_csv(table: Table, caption: str) -> str:
    safe = table.data.map(
        lambda value: spreadsheet_safe(value) if isinstance(value, str) else value
    )
    return safe.to_csv(index=False, float_format="%.6g", lineterminator="\n")


def as_markdown(table: Table, caption: str) -> str:
    def escape(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", text.replace("\n", " "))

    alignment = [":--" if i < table.text_columns else "--:" for i in range(len(table.header))]
    body = [[_marked(cell, escape, "**", "**", "†") for cell in row] for row in table.rows]
    lines = [f"| {' | '.join(row)} |" for row in [[*map(escape, table.header)], alignment, *body]]
    return "\n".join([escape(caption), "", *lines, ""])


def as_latex(table: Table, caption: str) -> str:
    """Return `table` environments that need no package, one for each page of rows."""

    def column(i: int) -> str:
        if i >= table.text_columns:
            return "r"
        return (
            "p{0.55\\linewidth}" if any(len(row[i].text) > LONG_CELL for row in table.rows) else "l"
        )

    body = [
        " & ".join(_marked(cell, latex_text, r"\textbf{", "}", r"$^\dagger$") for cell in row)
        + r" \\"
        for row in table.rows
    ]
    # LaTeX numbers the tables itself.
    caption = latex_text(re.sub(r"^Table \w+: (.)", lambda match: match[1].upper(), caption))
    lines = []
    for start in range(0, max(len(body), 1), ROWS_ON_A_PAGE):
        lines += [
            r"\begin{table}[htbp]",
            r"\centering\footnotesize",
            rf"\caption{{{'Continued.' if start else caption}}}\smallskip",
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


def as_html(table: Table, caption: str) -> str:
    def line(tag: str, cells: list[Cell]) -> str:
        opening = [
            f'<{tag} class="text">' if i < table.text_columns else f"<{tag}>"
            for i in range(len(cells))
        ]
        texts = [_marked(cell, html.escape, "<b>", "</b>", "†") for cell in cells]
        return (
            "<tr>"
            + "".join(f"{a}{b}</{tag}>" for a, b in zip(opening, texts, strict=True))
            + "</tr>"
        )

    return "\n".join(
        [
            f'<!doctype html><meta charset="utf-8"><style>{HTML_STYLE}</style>',
            f"<p>{html.escape(caption)}</p>",
            f"<table><thead>{line('th', [Cell(name) for name in table.header])}</thead><tbody>",
            *(line("td", row) for row in table.rows),
            "</tbody></table>\n",
        ]
    )


def _marked(cell: Cell, escape: Callable[[str], str], bold: str, unbold: str, dagger: str) -> str:
    text = f"{bold}{escape(cell.text)}{unbold}" if cell.bold else escape(cell.text)
    return text + dagger if cell.dagger else text

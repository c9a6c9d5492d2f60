"""A table as LaTeX that fits a page of one column or two, and needs no package.

pandas's writer leaves <, >, | and Greek letters unescaped, and knows nothing of widths.
"""

import re
import textwrap

from jointgraph.report.table import Cell, ResultTable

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
    "↓": r"$\downarrow$",
    "↑": r"$\uparrow$",
    "−": "$-$",
    "\N{FIGURE SPACE}": r"\phantom{0}",
    "–": "--",
    "α": r"$\alpha$",
    "β": r"$\beta$",
    "γ": r"$\gamma$",
    "Θ": r"$\Theta$",
}
LINES_ON_A_PAGE = 50
WIDTH, GAP = 390.0, 10.0
"""In points: the text's width less a margin for the estimate, and the space between columns."""
COLUMN = 210.0
"""A wider table spans both columns of a page."""
WIDEST_TEXT = 120.0
"""A column of words wraps beyond this width, or beyond what a table of words alone has left."""


def as_latex(
    table: ResultTable, caption: str, label: str = "", study: str = "", booktabs: bool = False
) -> str:
    """Return a `table` for each page. Columns that do not fit go on in a `tabular` below."""
    top, middle, bottom = (
        [r"\toprule", r"\midrule", r"\bottomrule"] if booktabs else [r"\hline"] * 3
    )
    kinds, widths = _columns(table)
    # LaTeX numbers the tables itself.
    caption = re.sub(r"^Table \w+: (.)", lambda match: match[1].upper(), caption)
    heading = rf"\caption{{{latex_text(caption)}}}"
    if label:
        heading += _labels(label, study)
    pages: list[list[str]] = [[heading]]
    used = len(caption) // 70
    blocks = _blocks(widths, table.text_columns)
    is_wide = max(sum(widths[i] for i in block) for block in blocks) > COLUMN
    for columns in blocks:
        for start in range(0, max(len(table.rows), 1), LINES_ON_A_PAGE - 8):
            rows = table.rows[start : start + LINES_ON_A_PAGE - 8]
            if len(pages[-1]) > 1 and used + len(rows) + 3 > LINES_ON_A_PAGE:
                pages, used = [*pages, [r"\addtocounter{table}{-1}\caption{Continued.}"]], 0
            used += len(rows) + 3
            pages[-1] += [
                rf"\smallskip\begin{{tabular}}{{{''.join(kinds[i] for i in columns)}}}",
                top,
                " & ".join(_heading(table, i) for i in columns) + rf" \\ {middle}",
                *(" & ".join(_marked(row[i]) for i in columns) + r" \\" for row in rows),
                bottom,
                r"\end{tabular}\par",
            ]
    float_name = "{table*}" if is_wide else "{table}"
    opening = [
        rf"\begin{float_name}[htbp]",
        rf"\centering\footnotesize\setlength{{\tabcolsep}}{{{GAP / 2:g}pt}}",
    ]
    return "".join("\n".join([*opening, *page, f"\\end{float_name}\n"]) for page in pages)


def latex_text(text: str) -> str:
    """Escape text. A letter that pdfLaTeX has no glyph for is written as its code point."""
    return "".join(
        LATEX.get(c, c if c.isascii() or "À" <= c <= "ÿ" else f"U+{ord(c):04X}") for c in text
    )


def _labels(name: str, study: str) -> str:
    """In a paper with several studies' tables, the short label goes to the first of that name."""
    short = "tab:" + re.sub("[^A-Za-z0-9.-]", "-", name)
    taken = rf"jointgraph:{short}\endcsname"
    once = rf"\ifcsname {taken}\else\expandafter\gdef\csname {taken}{{}}\label{{{short}}}\fi"
    return rf"\label{{tab:{study}:{name}}}" * bool(study) + once


def _columns(table: ResultTable) -> tuple[list[str], list[float]]:
    """Return each column's letter for `tabular`, and its width."""
    kinds: list[str] = []
    widths: list[float] = []
    for i in range(len(table.header)):
        width = max(map(_width, [*_lines(table, i), *(row[i].text for row in table.rows)]))
        is_text = i < table.text_columns
        is_last = i == len(table.header) - 1
        room = max(WIDEST_TEXT, (WIDTH - sum(widths) - GAP) * is_last)
        wraps = is_text and width > room
        kinds.append(f"p{{{room:.0f}pt}}" if wraps else "l" if is_text else "r")
        widths.append(GAP + (room if wraps else width))
    return kinds, widths


def _blocks(widths: list[float], text_columns: int) -> list[list[int]]:
    """Share the columns of numbers out evenly. Each block repeats the columns of words."""
    words, numbers = [*range(text_columns)], [*range(text_columns, len(widths))]
    for size in range(len(numbers), 0, -1):
        size = -(-len(numbers) // -(-len(numbers) // size))
        blocks = [words + numbers[i : i + size] for i in range(0, len(numbers), size)]
        if size == 1 or all(sum(widths[i] for i in block) <= WIDTH for block in blocks):
            return blocks
    return [words]


def _lines(table: ResultTable, column: int) -> list[str]:
    """Break a heading between words, where it is wider than the numbers below it."""
    heading = table.header[column]
    if column < table.text_columns:
        return [heading]
    return textwrap.wrap(
        heading, max([10, *(len(row[column].text) for row in table.rows)]), break_long_words=False
    ) or [""]


def _heading(table: ResultTable, column: int) -> str:
    lines = [*map(latex_text, _lines(table, column))]
    stacked = r"\begin{tabular}[b]{@{}r@{}}" + r"\\".join(lines) + r"\end{tabular}"
    return stacked if len(lines) > 1 else lines[0]


def _marked(cell: Cell) -> str:
    text = latex_text(cell.text)
    if cell.bold:  # in the series whose digits are no wider
        text = rf"{{\fontseries{{b}}\selectfont {text}}}"
    return rf"{text}\rlap{{\textsuperscript{{{latex_text(cell.marks)}}}}}" if cell.marks else text


def _width(text: str) -> float:
    """Estimate it in points, for Computer Modern at the footnote size of a 10 or 11 point text."""
    shown = re.sub(r"\\\w+|[${}\\]", "", latex_text(text))
    narrow = sum(c in " .,:;()[]'ilfjt-" for c in shown)
    wide = sum(c.isupper() or c in "mw%&+<>" for c in shown)
    signs = sum(c in "\\~^{}$" or (not c.isascii() and c in LATEX) for c in text)
    return 4.7 * len(shown) - 1.7 * narrow + 2.6 * wide + 7.2 * signs

"""What surrounds a text without being part of it: markup, and passages that many texts repeat."""

import html
import re
from collections import Counter
from collections.abc import Sequence

from jinja2.filters import do_striptags

PASSAGE = 8
"""The fewest words in one."""
LEAST_TEXTS, LEAST_WORDS = 0.05, 0.2
"""The share of the texts that repeat a passage, and of all words that such passages make up."""
SAMPLE, READ_WORDS = 400, 1000

_HTML = re.compile(
    r"(?i)<br\s*/?>|</(p|div|span|a|b|i|em|strong|font|li|[ou]l|t[dr]|table|h\d|body|html)>"
    r"|&(nbsp|amp|quot|lt|gt|#\d+);"
)
_ESCAPED = re.compile(r"(?i)&lt;(br ?/?|/[a-z]+)&gt;")
_UNSHOWN = re.compile(r"(?is)<(style|script)\b[^<]*(?:<(?!/?\1)[^<]*)*</\1>")
_NO_TAG = re.compile(r"<(?!!--|[a-zA-Z/!?][^<>]*>)")


def has_markup(cell: str) -> bool:
    return bool(_HTML.search(cell))


def without_markup(cell: str) -> str:
    """Return the words that a browser would show, if the cell is HTML."""
    if not has_markup(cell):
        return cell
    cell = html.unescape(cell) if _ESCAPED.search(cell) and "</" not in cell else cell
    return do_striptags(_NO_TAG.sub("&lt;", _UNSHOWN.sub("", cell)).replace("<", " <"))


def repeated_passages(texts: Sequence[str]) -> tuple[float, str] | None:
    """Return the share of the words that lie in repeated passages, if it is large, and one."""
    distinct = sorted(set(texts))
    sample = [text.split()[:READ_WORDS] for text in distinct[:: 1 + len(distinct) // SAMPLE]]
    runs = [[*zip(*(words[i:] for i in range(PASSAGE)), strict=False)] for words in sample]
    counts = Counter(run for each in runs for run in set(each))
    common = {run for run, count in counts.items() if count >= max(5, LEAST_TEXTS * len(sample))}
    covered = sum(
        len({at + i for at, run in enumerate(each) if run in common for i in range(PASSAGE)})
        for each in runs
    )
    if covered <= LEAST_WORDS * (total := sum(map(len, sample))):
        return None
    in_order = (run for each in runs for run in each if run in common)
    return covered / total, " ".join(max(in_order, key=counts.__getitem__))

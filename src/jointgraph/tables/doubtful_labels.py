"""Labels that are not labels: rejected ones, markers, slips, garbled ones."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import product

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels, Mask
from jointgraph.errors import InputError
from jointgraph.tables.table import Table, fold

log = logging.getLogger(__name__)

_SURE_MARKERS = {"#n/a", "nan", "<na>", "\\n", "unlabeled", "unlabelled"}
_COMMON_MARKERS = _SURE_MARKERS | {"-1", "-", "?", "na", "n/a", "none", "null", "tbd"}
_COMMON_MARKERS |= {"-1.0", "-1,0"}  # as pandas saves -1 in a column with gaps
_REGIONS = {"eu", "emea", "apac", "latam", "sa", "af", "as", "oc", "an", "us", "jp", "row", "asia"}
"""Beside these, NA is North America."""
_REJECTING = re.compile(r"reject(ed)?|ignored?|discard(ed)?|skip(ped)?")
_ACCEPTING = {"accept", "submitted", "validated"}
"""In the words of Prodigy and Argilla."""
_OPEN = {"", "pending", "default", "draft", "edited", "todo", "unreviewed"}
_OF_REVIEW = re.compile(r"(?i)review|verdict|annotat")
_DISCARDED = re.compile(r"""["']status["']: ?["']discarded["']""")
_MISTAKEN_FOR_UTF_8 = ("cp1252", "latin-1", "cp1250", "cp1251", "mac_roman")


def without_rejected(
    labels: list[str], table: Table, column: str, features: Sequence[str], quiet: bool
) -> tuple[list[str], list[str]]:
    """Empty the labels that a labeling tool marks as rejected. Return also the columns of marks."""
    labeled = np.array([bool(label.strip()) for label in labels])
    discarded = np.array([bool(_DISCARDED.search(cell)) for cell in table.columns[column]])
    rejected = {column: discarded & ~labeled}
    for name, cells in table.columns.items():
        if name in (column, *features) or len(set(cells[:100])) > 20:
            continue
        if len(distinct := set(cells)) <= 20:
            plain = {cell: fold(cell).strip("[]\"'") for cell in distinct}
            if rejecting := {cell for cell in plain if _REJECTING.fullmatch(plain[cell])}:
                marks = np.array([plain[cell] for cell in cells])
                rows = np.array([cell in rejecting for cell in cells])
                is_class = any(map(_REJECTING.fullmatch, map(fold, set(labels))))
                if not is_class and _are_verdicts(name, marks[~rows], labeled[~rows]):
                    rejected[name] = rows & labeled
    for name, rows in rejected.items():
        if rows.any() and not quiet:
            log.warning(
                "The column %r marks %d labels as rejected, so their rows count as unlabeled; the "
                "first is in %s. To use one, change that cell%s",
                name,
                rows.sum(),
                table.where(int(rows.argmax())),
                f". If the column is a feature, run with --category {name!r}" * (name != column),
            )
    kept = ~np.logical_or.reduce([*rejected.values()])
    return [label * bool(keep) for label, keep in zip(labels, kept, strict=True)], [*rejected][1:]


def _are_verdicts(name: str, marks: np.ndarray, labeled: Mask) -> bool:
    """Judge by the rows that are not rejected. A loan's status says something in every row."""
    says = ~np.isin(marks, [*_OPEN])
    if np.count_nonzero(says & ~labeled) > 0.1 * np.count_nonzero(says):
        return False
    is_a_tools = says.any() and set(marks[says]) <= _ACCEPTING
    return bool(is_a_tools or _OF_REVIEW.search(name) or (says.any() and not labeled.all()))


def implied_marker(cells: list[str], where: str, classes: set[str]) -> str | None:
    """In a label column with no gap, return any value that marks the unlabeled rows."""
    spelled = {cell: _marker_key(cell) for cell in sorted({*cells})}
    counts = Counter(map(spelled.__getitem__, cells))
    if "" in counts or not (found := counts.keys() & _COMMON_MARKERS - classes):
        return None
    key = max(sorted(found), key=counts.__getitem__)
    marker, others = next(cell for cell in spelled if spelled[cell] == key), counts.keys() - found
    is_most = sum(counts[each] for each in found - {"none"} | {key}) > len(cells) / 2
    is_on_a_scale = others == {"1"} or any(name.startswith("-") for name in others)
    if (key == "-1" and is_on_a_scale) or (key == "-" and "+" in others):
        return None
    if key == "none" and not is_most:
        return None
    peers = {"none": others, "-1": {"0", "1"}, "na": _REGIONS}.get(key, set())
    if key in _SURE_MARKERS or (is_most and not (others and others <= peers)):
        log.info("%s has no empty cell, so %r is taken to mean unlabeled", where, marker)
        return marker
    raise InputError(
        f"{where} has no empty cell, and {marker!r} may be a class or mark the unlabeled rows "
        f"({counts[key]:,} of {len(cells):,}). If it marks them, say so with "
        f"--unlabeled-marker='{marker}', or unlabeled_marker={marker!r} in Python. If it is a "
        "class, give the marker ''."
    )


def _marker_key(cell: str) -> str:
    return re.sub(r"^\+?(-?\d+)([.,]0*(e\+0+)?)?$", r"\1", fold(cell))


def warn_of_doubtful_classes(
    classes: list[str], y: Labels, rows: Indices, table: Table, marker: str | None
) -> None:
    """`rows` are those of the labels y."""
    counts = np.bincount(y[y != UNLABELED], minlength=len(classes))
    common = {fold(name): name for name, n in zip(classes, counts, strict=True) if n > 2}
    for number, name in enumerate(classes):
        if marker is None and fold(name) in _COMMON_MARKERS:
            log.warning(
                "%r counts as a class (%d rows). If it means unlabeled, say so with "
                "--unlabeled-marker='%s'",
                name,
                counts[number],
                name,
            )
        elif counts[number] <= 2 and (close := get_close_matches(fold(name), common, 1, 0.85)):
            log.warning(
                "%s: the rare label %r counts as a class of its own. Is it a slip for %r?",
                table.where(int(rows[np.argmax(y == number)])),
                name,
                common[close[0]],
            )


def garblings(text: str) -> set[str]:
    """Return the folded forms that a program shows of UTF-8 that it reads in another encoding."""
    ways = () if text.isascii() else product(_MISTAKEN_FOR_UTF_8, ("ignore", "replace"))
    return {fold(text.encode().decode(*way)) for way in ways} - {fold(text)}

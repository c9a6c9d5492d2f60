"""How figures look: Okabe and Ito's colour-blind safe palette, and markers for greyscale."""

import textwrap
from collections.abc import Iterable
from contextlib import AbstractContextManager
from itertools import count
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from jointgraph.files import atomic

COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#888888"]
MARKERS = ["o", "s", "^", "D", "v", "P", "X", "<", ">", "p", "h"]
DASHES = ["-", "--", "-.", ":"]
WIDTH = 7.0
"""Inches: the text width of a two-column paper."""
COLUMN = 3.3
USUAL_ORDER = ["joint", "joint-1alt", "kalo", "knn", "radial", "joint-plus", "logreg"]


def styled() -> AbstractContextManager[None]:
    return mpl.rc_context(
        {
            "font.size": 8,
            "axes.titlesize": 9,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "legend.frameon": False,
            "lines.linewidth": 1.2,
            "lines.markersize": 4,
            "pdf.fonttype": 42,
            "text.parse_math": False,  # a class may be called $5
            "figure.constrained_layout.use": True,
        }
    )


def wrapped(text: str) -> str:
    """Break the lines to fit a column. Names stay whole, so that their labels can replace them."""
    fill = textwrap.TextWrapper(52, break_on_hyphens=False, break_long_words=False).fill
    return "\n".join(map(fill, text.splitlines()))


def look(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def line_looks(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Give each name a look; the usual methods keep theirs from figure to figure."""
    names = list(names)
    spare = (i for i in count() if i >= len(USUAL_ORDER) or USUAL_ORDER[i] not in names)
    indices = {
        name: USUAL_ORDER.index(name) if name in USUAL_ORDER else next(spare) for name in names
    }
    # A colour that comes round again takes another dash.
    return {
        name: look(i) | {"linestyle": DASHES[(i + i // len(COLOURS)) % len(DASHES)]}
        for name, i in indices.items()
    }


def dot_lines(axes: Axes, values: pd.Series, names: pd.Series, order: list[str]) -> None:
    """Draw a line for each name, with a dot for each of its values and a stroke at their mean."""
    height = names.map(order.index)
    means = values.groupby(height).mean()
    axes.plot(values, height, "o", color=COLOURS[0], alpha=0.5, markeredgewidth=0)
    axes.plot(means, means.index, "|", color="black", markersize=9, markeredgewidth=1.6)
    axes.set_yticks(range(len(order)), order)
    axes.set_ylim(len(order) - 0.5, -0.5)
    axes.grid(axis="y", linewidth=0.3)


def with_legend(figure: Figure, columns: int = 6, order: Iterable[str] = ()) -> Figure:
    """Add one legend for all the panels."""
    handles = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    handles = {label: handles[label] for label in order} | handles
    inches_each = 0.5 + 0.055 * max(map(len, handles))
    columns = max(1, min(len(handles), columns, int(figure.get_figwidth() / inches_each)))
    figure.legend(handles.values(), handles, loc="outside lower center", ncols=columns)
    return figure


def save(figure: Figure, paths: Iterable[Path]) -> None:
    for path in paths:
        # With no date inside, the same results give the same bytes.
        metadata = {"CreationDate": None} if path.suffix == ".pdf" else {}
        with atomic(path) as partial:
            figure.savefig(partial, dpi=200, metadata=metadata)

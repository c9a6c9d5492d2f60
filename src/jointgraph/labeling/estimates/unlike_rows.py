"""Tell from their cells and features that labeled rows are unlike the others."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from scipy.stats import rankdata

from jointgraph.arrays import Indices, Mask, Matrix
from jointgraph.features.column_kinds import CATEGORY, NUMERIC, REPEATED_IDS
from jointgraph.features.profiles import BY_CHANCE, Shares, evenly
from jointgraph.graphs.search.neighbors import nearest
from jointgraph.labeling.reading.request import RoundRequest
from jointgraph.methods.committee.held_out import MIN_LABELS
from jointgraph.tables.table import fold

NEIGHBORS, SHUFFLES = 15, 200
MOST_PER_ROW = 4
"""Rows of one kind for each of the other, so that a row's neighbours can hold both."""
LEAST_AUC, LEAST_DEVIATIONS = 0.7, 3.5
"""With which a row's neighbours tell whether it has a label, and its distance from chance.
Where the labels are sorted by class, that distance is enough."""
LEAST_NEW_GROUPS = 0.5
"""The share of the unlabeled rows that are in groups without a label, beyond chance."""


def split_groups(request: RoundRequest, labeled: Indices, others: Indices) -> Iterator[str]:
    kinds = request.kinds.used | request.kinds.ignored
    for name in (name for name in kinds if kinds[name] in (*REPEATED_IDS, CATEGORY, NUMERIC)):
        cells = request.data.table.columns[name]
        if kinds[name] == NUMERIC and not all(cells[row].isdecimal() for row in labeled):
            continue
        if Counter(cells[row] for row in labeled).most_common(1)[0][1] > len(labeled) / 2:
            continue  # too few groups to hold out
        old, new = ([fold(cells[row]) for row in rows] for rows in (labeled, others))
        unseen = Shares.of_values(name, old, len(old)).unseen(Shares.of_values(name, new, len(new)))
        is_clear = unseen and unseen.gap > LEAST_NEW_GROUPS and unseen.p < BY_CHANCE / len(kinds)
        if unseen and is_clear:
            yield (
                f"the column {name!r} splits labeled rows from the others, as {unseen.new} the "
                "others and in no labeled row. If it names groups of like rows, run again with "
                f"--group {name!r}. If not, label rows from all over the table"
            )


def lie_apart(X: Matrix, labeled: Indices, others: Indices, least_auc: float) -> bool:
    """Tell whether labeled rows have far more labeled neighbours than the others have."""
    rows = np.r_[
        evenly(labeled, MOST_PER_ROW * len(others)), evenly(others, MOST_PER_ROW * len(labeled))
    ]
    # Copies are often labeled together, which is no sign of bias.
    points, first = np.unique(X[rows].astype(np.float32), axis=0, return_index=True)
    is_labeled = np.isin(rows[first], labeled)
    if min(is_labeled.sum(), (~is_labeled).sum()) < MIN_LABELS / 2:
        return False
    neighbors, _ = nearest(points, min(NEIGHBORS, is_labeled.sum() - 1, (~is_labeled).sum() - 1))

    def auc(marked: Mask) -> float:
        ranks = rankdata(marked[neighbors].sum(axis=1))
        return float(0.5 + (ranks[marked].mean() - ranks[~marked].mean()) / len(ranks))

    rng = np.random.default_rng(0)
    by_chance = [auc(rng.permutation(is_labeled)) for _ in range(SHUFFLES)]
    return auc(is_labeled) > max(least_auc, 0.5 + LEAST_DEVIATIONS * float(np.std(by_chance)))

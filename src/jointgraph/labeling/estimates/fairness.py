"""Tell whether the labeled rows are a fair sample, without which they say little of the others."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from scipy.stats import rankdata

from jointgraph.arrays import UNLABELED, Indices, Labels, Mask, Matrix
from jointgraph.features.column_kinds import CATEGORY, NUMERIC, REPEATED_IDS
from jointgraph.features.profiles import BY_CHANCE, Shares, differences, evenly
from jointgraph.features.table_features import TableFeaturizer
from jointgraph.graphs.search.neighbors import nearest
from jointgraph.labeling.reading.request import RoundRequest
from jointgraph.labeling.round.familiarity import MOST_UNFAMILIAR
from jointgraph.methods.committee.held_out import MIN_LABELS
from jointgraph.tables.table import fold, listing

NEIGHBORS, SHUFFLES = 15, 200
MOST_PER_ROW = 4
"""Rows of one kind for each of the other, so that a row's neighbours can hold both."""
LEAST_AUC, LEAST_DEVIATIONS = 0.7, 3.5
"""With which a row's neighbours tell whether it has a label, and its distance from chance.
Where the labels are sorted by class, that distance is enough."""
LEAST_NEW_GROUPS = 0.5
"""The share of the unlabeled rows that are in groups without a label, beyond chance."""
MENDING_LABELS = 150
"""By priority, they make up for an unfair sample. For a smaller sample, as many as it had do."""


def unfairness(
    request: RoundRequest, featurizer: TableFeaturizer, X: Matrix, ranks: Indices, unfamiliar: Mask
) -> str | None:
    """Return why the labels are no fair sample and what to do, or None if they seem to be one."""
    is_labeled, rows = request.data.y != UNLABELED, np.argsort(ranks)
    if request.groups is not None:  # rows of one group are alike, so each group counts once
        rows = rows[np.unique(2 * request.groups[rows] + is_labeled[rows], return_index=True)[1]]
    labeled, others = evenly(rows[is_labeled[rows]]), evenly(rows[~is_labeled[rows]])
    if min(is_labeled.sum(), (~is_labeled).sum()) < MIN_LABELS:
        return None
    if request.groups is None and (split := next(_split_groups(request, labeled, others), None)):
        return split
    if request.by_priority:
        return None

    old, new = (featurizer.profiles(request.data.table, each) for each in (labeled, others))
    is_sorted = _is_sorted(request.data.y)
    advice = "Label the rows that review_priority ranks first, or rows from all over the table"
    if cause := differences(old, new, ("the labeled rows", "the others")):
        if len(featurizer.columns) > 1:
            advice += ". If a column itself is at fault, mend it or --ignore it"
    elif X.shape[1] and lie_apart(X, labeled, others, 0.5 if is_sorted else LEAST_AUC):
        cause = f"many rows are unlike every labeled one (columns: {listing(featurizer.columns)})"
    elif (share := unfamiliar[~is_labeled].mean()) > MOST_UNFAMILIAR:
        cause = f"{share:.0%} of the other rows are unfamiliar or unreached"
    else:
        return None
    if not np.ptp(np.bincount(request.data.y[is_labeled])):
        cause += ". Each class has equally many labels, which may not be its share of the rows"
    return f"{cause}. " + "The file seems to be sorted by class. " * is_sorted + advice


def was_unfair(request: RoundRequest) -> bool:
    """Tell whether the priority has added too few labels yet to make up for an unfair sample."""
    history = request.history if request.by_priority else []
    counts = [each["labels"] for each in history if each.get("unfair")]
    labels = np.count_nonzero(request.data.y != UNLABELED)
    return any(labels < count + min(count, MENDING_LABELS) for count in counts)


def _split_groups(request: RoundRequest, labeled: Indices, others: Indices) -> Iterator[str]:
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
        if unseen and is_clear and (name in request.kinds.ignored or not request.by_priority):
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


def _is_sorted(y: Labels) -> bool:
    labels = y[y != UNLABELED]
    return bool(np.count_nonzero(np.diff(labels)) < len(np.unique(labels)))

"""Tell whether labels that no one drew at random may stand in for a sample all the same."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr
from scipy.stats import fisher_exact, mannwhitneyu, rankdata, zscore

from jointgraph.arrays import UNLABELED, Indices, Mask, Matrix
from jointgraph.features.column_kinds import CATEGORY, NUMERIC, REPEATED_IDS
from jointgraph.features.profiles import BY_CHANCE, Shares, differences, evenly
from jointgraph.features.table_features import TableFeaturizer
from jointgraph.graphs.search.neighbors import nearest
from jointgraph.labeling.reading.remembered import learn_alike
from jointgraph.labeling.reading.request import RoundRequest
from jointgraph.labeling.round.familiarity import MOST_UNFAMILIAR
from jointgraph.labeling.round.labeler import LabelingRound
from jointgraph.methods.committee.held_out import MIN_LABELS
from jointgraph.project.draws import PICKED
from jointgraph.tables.table import fold, listing

NEIGHBORS, SHUFFLES = 15, 200
MOST_PER_ROW = 4
"""Rows of one kind for each of the other, so that a row's neighbours can hold both."""
LEAST_AUC, LEAST_DEVIATIONS = 0.7, 3.5
"""With which a row's neighbours tell whether it has a label, and its distance from chance.
Where the labels are sorted by class, that distance is enough."""
LEAST_NEW_GROUPS = 0.5
"""The share of the unlabeled rows that are in groups without a label, beyond chance."""
SUSPICIOUS = 0.01
"""The p at which the model's results speak against some labels."""
LEAST_SHIFT = 0.1
"""Between a class's mean probability in the labeled rows and in the others."""
ADVICE = "Label the rows that review_priority ranks first"


class Fairness(NamedTuple):
    assumed: Mask
    """The labels that no one drew, and that seem to be a fair sample all the same."""
    of_table: str | None
    """Why those that came with the table are none."""
    of_picks: str | None
    """The same for those that were given out of turn."""

    @property
    def cause(self) -> str | None:
        return self.of_table or self.of_picks


@dataclass(frozen=True)
class FairnessCheck:
    request: RoundRequest
    done: LabelingRound
    featurizer: TableFeaturizer
    X: Matrix

    def __call__(self) -> Fairness:
        request, reasons = self.request, np.full(len(self.X), "", object)
        reasons[[*request.draws]] = [draw.reason for draw in request.draws.values()]
        is_labeled = self.done.y != UNLABELED
        came, picked = is_labeled & (reasons == ""), is_labeled & (reasons == PICKED)
        # Labels that have passed stay fair if the table is sorted later.
        has_passed = any(e["interval"] and not e.get("unfair") for e in request.history[-1:])
        in_order = not has_passed or bool(request.arrivals[came].any())
        of_table = self._earlier(came) or self._unlike(came, in_order) or self._unfamiliar(came)
        of_table = of_table or self._refuted(came, request.audited)
        assumed = came & (not of_table and came.sum() >= MIN_LABELS)
        of_picks = self._unlike(picked) or self._by_confidence(picked)
        of_picks = of_picks or self._refuted(picked, assumed | request.audited)
        assumed |= picked & (not of_picks and picked.sum() >= MIN_LABELS)
        return Fairness(assumed, of_table, of_picks)

    def _earlier(self, came: Mask) -> str | None:
        """Later labels make the rows familiar, so the finding of the round before them stands."""
        request = self.request
        is_same = request.earlier and learn_alike(request.options, request.earlier)
        if came.any() and request.draws and is_same and request.history:
            return request.history[-1].get("cause")
        return None

    def _unlike(self, part: Mask, in_order: bool = True) -> str | None:
        """Compare the labels with all other rows that came with theirs, labeled since or not."""
        request, X, rows = self.request, self.X, np.argsort(self.request.ranks)
        rows = rows[np.isin(request.arrivals[rows], request.arrivals[part])]
        if min(part.sum(), len(rows) - part.sum()) < MIN_LABELS or not self.done.held_out:
            return None
        if request.groups is not None:  # rows of one group are alike, so each group counts once
            rows = rows[np.unique(2 * request.groups[rows] + part[rows], return_index=True)[1]]
        labeled, others = evenly(rows[part[rows]]), evenly(rows[~part[rows]])
        if request.groups is None and (
            split := next(_split_groups(request, labeled, others), None)
        ):
            return split
        old, new = (
            self.featurizer.profiles(request.data.table, each) for each in (labeled, others)
        )
        columns, labels, advice = self.featurizer.columns, request.data.y[part], ADVICE
        is_sorted = in_order and bool(
            1 < len(np.unique(labels)) > np.count_nonzero(np.diff(labels))
        )
        if cause := differences(old, new, ("the labeled rows", "the others")):
            advice += ". If a column itself is at fault, mend it or --ignore it" * (
                len(columns) > 1
            )
        elif X.shape[1] and lie_apart(X, labeled, others, 0.5 if is_sorted else LEAST_AUC):
            cause = f"many rows are unlike every labeled one (columns: {listing(columns)})"
        elif not (cause := self._other_classes(labeled, others, is_sorted) or ""):
            return None
        if not np.ptp(np.bincount(labels)):
            cause += ". Each class has equally many labels, which may not be its share of the rows"
        return f"{cause}. " + "The file seems to be sorted by class. " * is_sorted + advice

    def _other_classes(self, labeled: Indices, others: Indices, is_sorted: bool) -> str | None:
        """Go by the predictions. A sorted stretch of labels needs them to show an unsorted rest."""
        done, held_out = self.done, self.done.held_out
        labeled, others = (
            rows[done.is_held_out[rows] | (done.y[rows] == UNLABELED)] for rows in (labeled, others)
        )
        if not held_out or min(len(labeled), len(others)) < MIN_LABELS:
            return None
        ours, theirs = done.unseen_probabilities[labeled], done.unseen_probabilities[others]
        gaps = abs(ours.mean(axis=0) - theirs.mean(axis=0))
        spreads = np.r_[ours, theirs].std(axis=0) * np.sqrt(1 / len(ours) + 1 / len(theirs))
        gaps[gaps < LEAST_DEVIATIONS * spreads] = 0
        if gaps[c := gaps.argmax()] > LEAST_SHIFT:
            return (
                f"{self.request.data.classes[c]!r} is likely in {ours[:, c].mean():.0%} of the "
                f"labeled rows, and in {theirs[:, c].mean():.0%} of the others"
            )
        distances = (abs(rows - np.median(labeled)) for rows in (labeled, others))
        if not is_sorted or mannwhitneyu(*distances).pvalue > SUSPICIOUS:
            return None
        places = zscore(rankdata(others))
        if np.any(abs(places @ theirs) > 4 * np.sqrt(len(others)) * theirs.std(axis=0) + 1e-6):
            return "the other rows' predictions change along the file"
        if (
            held_out.balanced_accuracy < (1 + 2 / len(np.unique(held_out.labels))) / 3
        ):  # near chance
            return "the predictions are too weak to show that the other rows have the same classes"
        return None

    def _unfamiliar(self, came: Mask) -> str | None:
        request, done = self.request, self.done
        others = (done.y == UNLABELED) & np.isin(request.arrivals, request.arrivals[came])
        strange = (done.unfamiliar | (done.unreached & (request.links is None)))[others]
        if done.held_out and len(strange) >= MIN_LABELS and strange.mean() > MOST_UNFAMILIAR:
            return f"{strange.mean():.0%} of the other rows are unfamiliar or unreached. {ADVICE}"
        return None

    def _by_confidence(self, picked: Mask) -> str | None:
        """Among random rows, the rank of the confidence that was shown is uniform."""
        ranks = np.array(
            [self.request.draws[row].sureness for row in np.flatnonzero(picked).tolist()]
        )
        lead = np.sum(ranks - 0.5) * np.sqrt(12 / max(len(ranks), 1))
        if len(ranks) < MIN_LABELS or 2 * ndtr(-abs(lead)) > SUSPICIOUS:
            return None
        return (
            f"the model was {'more' if lead > 0 else 'less'} sure of them than of others. {ADVICE}"
        )

    def _refuted(self, part: Mask, sample: Mask) -> str | None:
        """No column may show that labels were chosen by their class, or to correct a prediction."""
        done, probabilities = self.done, self.done.unseen_probabilities
        part, sample = part & done.is_held_out, sample & done.is_held_out
        if min(part.sum(), sample.sum()) < MIN_LABELS:
            return None
        probabilities, y, is_ours = (
            probabilities[part | sample],
            done.y[part | sample],
            part[part | sample],
        )
        traits = ["predicted right", *(f"of the class {c!r}" for c in self.request.data.classes)]
        has = np.c_[probabilities.argmax(axis=1) == y, y[:, None] == np.arange(len(traits) - 1)]
        miss = has - np.c_[probabilities.max(axis=1), probabilities]
        spreads = miss.std(axis=0) * np.sqrt(1 / is_ours.sum() + 1 / (~is_ours).sum())
        # Audit rows may be drawn by their probabilities, so only what those miss counts.
        is_apart = abs(miss[is_ours].mean(axis=0) - miss[~is_ours].mean(axis=0)) > 2 * spreads
        for at in np.flatnonzero(is_apart):
            ours, theirs = has[is_ours, at], has[~is_ours, at]
            counts = [[each.sum(), (~each).sum()] for each in (ours, theirs)]
            if fisher_exact(counts).pvalue < SUSPICIOUS / len(traits):
                return (
                    f"{ours.mean():.0%} of them are {traits[at]}, and {theirs.mean():.0%} of "
                    f"the sample. {ADVICE}"
                )
        return None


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

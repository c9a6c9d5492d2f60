"""Warn of whatever limits the trust in a result, and say what to do about it."""

import logging

import numpy as np

from jointgraph.arrays import UNLABELED
from jointgraph.features.column_kinds import TEXT
from jointgraph.labeling.estimates.figures import Figures
from jointgraph.labeling.estimates.tag_figures import TagFigures
from jointgraph.labeling.reading.options import SMALL_ENCODER
from jointgraph.labeling.reading.request import RoundRequest
from jointgraph.labeling.round.labeling_round import BY_LABELS, LabelingRound
from jointgraph.methods.committee.held_out import HeldOut
from jointgraph.methods.committee.linking import is_graph_untested
from jointgraph.tables.table import listing

log = logging.getLogger(__name__)

WEAK = 0.8
LOPSIDED = 0.85
"""Past this share for one class, accuracy says little: always guessing that class does well."""
MANY_COPIES = 0.1
MISLED = 0.03
TUNING_LABELS = 8
"""A class. With fewer, the labels can hardly show whether training has paid."""


def warn(figures: Figures) -> None:
    request, done, (_, of_table, of_picks) = figures.request, figures.done, figures.fairness
    if done.labeler is None:
        return
    for labels, cause in ("came with the table", of_table), ("were given out of turn", of_picks):
        if cause:
            log.warning(
                "No figure rests on the labels that %s, since they are no fair sample: %s",
                labels,
                cause,
            )
    if figures.is_useless:
        log.warning(
            "The model is no better than always guessing the most common class, as far as these "
            "labels show"
        )
    if done.held_out:
        _warn_of_labels(request, done, done.held_out)
    elif request.groups is not None:
        log.warning(
            "Too few labels are in classes that occur in two or more groups of %r, so none can be "
            "held out: the accuracy is unknown and `confidence` is not calibrated. Label rows of "
            "more groups",
            request.options.group,
        )
    elif request.name_texts is None and (done.estimator is not None or request.data.syntax):
        log.warning(
            "There are too few labels to hold any out: the accuracy is unknown and `confidence` "
            "is not calibrated. Label at least five rows of each class"
        )
    else:
        log.warning(
            "The predictions rest on the %s: their accuracy is unknown and "
            "`confidence` is not calibrated. Label the first rows by review_priority to measure it",
            "classes' names" if request.name_texts else "hints",
        )
    if done.estimator and is_graph_untested(done.estimator.settings_, done.held_out):
        log.warning(
            "The links were hardly used: they do not join rows with like columns, and there are "
            "too few labels to test them. Label more rows, or --ignore the columns to follow them"
        )
    if done.unreached.any():
        log.warning(
            "No label reaches %d of %d rows through the graph; the first is in %s. They are "
            "flagged unreached and their labels are guesses: %s",
            done.unreached.sum(),
            len(done.y),
            request.data.table.where(int(done.unreached.argmax())),
            "label a few of them" if done.labeler.landmarks else "each needs a path to a label",
        )
    score = figures.micro_f1 if isinstance(figures, TagFigures) else figures.accuracy
    is_weak = figures.is_useless or (score and score.value < WEAK)
    if (
        request.kinds.of_kind(TEXT)
        and not request.options.encoder
        and (is_weak or request.name_texts)
    ):
        log.warning(
            "A sentence encoder often does much better on text: try --encoder %s", SMALL_ENCODER
        )
    is_enough = np.count_nonzero(done.y != UNLABELED) >= TUNING_LABELS * len(request.data.classes)
    may_tune = request.options.encoder and request.options.tune is None and not request.data.syntax
    if may_tune and is_weak and is_enough:
        log.warning(
            "The encoder does not show these classes well, and there are labels enough to train "
            "it: try --tune"
        )


def _warn_of_labels(request: RoundRequest, done: LabelingRound, held_out: HeldOut) -> None:
    classes, counts, labels = request.data.classes, request.data.counts, np.sum(done.y != UNLABELED)
    single = [name for name, count in zip(classes, counts, strict=True) if count == 1]
    if single and request.name_texts is None:
        log.warning("Classes with one labeled row cannot be checked: %s", listing(single))
    if held_out.copies and request.groups is None:
        log.log(
            logging.WARNING if held_out.copies > MANY_COPIES * len(held_out.rows) else logging.INFO,
            "Copies or near-copies among the labeled rows: %d. Each is held out together with its "
            "original, so that it cannot vouch for it",
            held_out.copies,
        )
    if len(held_out.rows) < labels:
        log.warning(
            "A sample of %d of the %d labels is held out; only those are checked for errors",
            len(held_out.rows),
            labels,
        )
    if counts.max() > LOPSIDED * labels and not (
        request.options.find or request.options.balanced or request.data.syntax
    ):
        log.warning(
            "Among the labels one class dominates, so go by each class's recall. To find more "
            "rows of a rare class, use --find. To weigh all classes alike, use --balanced"
        )
    if BY_LABELS in held_out.experts:
        without = held_out.scores(held_out.experts[BY_LABELS])["accuracy"]
        if without > held_out.accuracy + MISLED:
            log.warning(
                "The held-out accuracy is %.0f%% with the classes' names and %.0f%% without. "
                "Describe the classes better, or run with --forget and no --classes",
                100 * held_out.accuracy,
                100 * without,
            )

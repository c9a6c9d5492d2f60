"""What is known of each row, where a row may have several labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from jointgraph.arrays import UNLABELED, Labels, Mask, Tags, Vector, rarest_tags
from jointgraph.labeling.output.predictions import Predictions
from jointgraph.methods.tags.vote import Choice
from jointgraph.tables.label_cells import NONE, listed_labels
from jointgraph.tables.labels import joined
from jointgraph.tables.tags import LIST, TagSyntax

if TYPE_CHECKING:
    from jointgraph.labeling.round.labeler import Labeler


def kind_of_predictions(
    syntax: TagSyntax | None, labeler: "Labeler | None"
) -> Callable[..., Predictions]:
    if syntax is None:
        return Predictions
    choice = labeler.tag_vote.choice if labeler and labeler.tag_vote else Choice(1, False)
    return partial(TagPredictions, syntax=syntax, choice=choice)


@dataclass(frozen=True, kw_only=True)
class TagPredictions(Predictions):
    """Its `labels` are rows × tags."""

    syntax: TagSyntax
    choice: Choice

    @cached_property
    def confidence(self) -> Vector:
        if not self.classes:
            return super().confidence
        return self.choice.confidence(self.probabilities, self.has)

    @cached_property
    def runner_up(self) -> Tags:
        """What is predicted in place of a label, or else the same with the closest call changed."""
        if not self.classes:
            return self.labels
        tags = self.choice(self.probabilities)
        rows = np.flatnonzero((tags == self.has).all(axis=1))
        gaps = abs(self.probabilities[rows] - self.choice.cut)
        if self.choice.needs_one:
            gaps[tags[rows] & (tags[rows].sum(axis=1, keepdims=True) == 1)] = np.inf
        tags[rows, gaps.argmin(axis=1)] ^= True
        return np.where(np.isnan(self.confidence)[:, None], UNLABELED, tags)

    @cached_property
    def has(self) -> Mask:
        return self.labels == 1

    @property
    def leading(self) -> Labels:
        return np.where(self.has.any(axis=1), rarest_tags(self.labels), UNLABELED)

    def named(self, labels: Tags) -> list[str]:
        if self.classes:
            return joined(labels, self.classes, self.syntax.separator)
        return np.where(np.isin(np.arange(len(labels)), self.review_order), "", NONE).tolist()

    def _values(self, labels: Tags, values: Sequence[Any] | None) -> list[Any]:
        is_list = values is not None and self.syntax.separator == LIST
        form = listed_labels if is_list else self.syntax.written
        return [form(name) if name else None for name in self.named(labels)]

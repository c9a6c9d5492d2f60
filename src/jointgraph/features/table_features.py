"""Turn a table's columns into one matrix, block by block."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from jointgraph.arrays import Indices, Labels, Mask, Matrix, Vector
from jointgraph.errors import InputError
from jointgraph.features import beside_encoder
from jointgraph.features.blocks.block import BLOCKS, Block, Settings
from jointgraph.features.blocks.text import Text
from jointgraph.features.blocks.vectors import leading_deviation
from jointgraph.features.column_kinds import IMAGE, KINDS, TEXT, ColumnKinds
from jointgraph.features.ngrams import has_terms
from jointgraph.features.profiles import Profile
from jointgraph.features.text_weights import TextWeighing
from jointgraph.tables.table import Table, listing

log = logging.getLogger(__name__)


class Features(NamedTuple):
    matrix: Matrix
    empty_text: Mask
    """The rows whose texts are all empty or have no known word."""
    unfamiliar: Mask
    """The rows that some block finds unlike the fitted ones."""
    unreadable: Mask
    """The rows whose picture cannot be read."""


@dataclass(frozen=True)
class TableFeaturizer:
    blocks: list[Block]
    """Any texts come first. A table that has only ids and links has none."""
    weight: float
    """What the other blocks are multiplied by: the texts' spread along their widest direction.
    With more, a few columns would drown a text of unit length."""
    text_weights: Sequence[float] = (1,)
    reweigh: Callable[[Matrix, Labels], Vector] | None = None
    """Redoes those weights with fewer labels. It is not saved."""

    @classmethod
    def fit(
        cls,
        table: Table,
        kinds: ColumnKinds,
        settings: Settings,
        y: Labels | None = None,
        has_tags: bool = False,
    ) -> tuple[Self, Features]:
        """Return the featuriser, and the features of `table`. Labels only weigh the texts."""
        if settings.encoder is None and (settings.prompt, settings.revision) != (None, None):
            raise InputError(
                "A prompt or a revision belongs to an encoder. Name one with --encoder."
            )
        if (settings.vectors or settings.encoder) and not kinds.of_kind(TEXT):
            option = "--vectors" if settings.vectors else "--encoder"
            raise InputError(
                f"{table.source} has no text column for {option} to work on. Name one with --text."
            )
        if settings.image_encoder and not kinds.of_kind(IMAGE):
            raise InputError("--image-encoder needs pictures. Name their column with --image.")
        others = [kind for kind in dict.fromkeys([*KINDS, *sorted(BLOCKS)]) if kind != TEXT]
        texts = _text_columns(table, kinds)
        planned = [(TEXT, [name]) for name in texts]
        planned += [(kind, kinds.of_kind(kind)) for kind in others if kinds.of_kind(kind)]
        if not planned:
            return cls([], 1.0), cls([], 1.0).transform(table)
        # Text is slow, so it goes last, after any other column's fault has shown.
        fits = [BLOCKS[kind].fit(table, columns, settings) for kind, columns in planned[::-1]]
        blocks, parts = map(list, zip(*fits[::-1], strict=True))
        weighing = TextWeighing.of(table, texts, parts[: len(texts)])
        weights = weighing.weights(parts[: len(texts)], y).tolist()
        if len(texts) > 1:
            told = [f"{name} ({weight})" for name, weight in zip(texts, weights, strict=True)]
            log.info("The weights of the text columns: %s", listing(told))
        spreads = [w * leading_deviation(part) for w, part in zip(weights, parts, strict=False)]
        fitted = cls(blocks, max(spreads, default=0) or 1.0)
        if len(texts) > 1:
            reweigh = partial(weighing.factors, np.array(weights))
            fitted = replace(fitted, text_weights=weights, reweigh=reweigh)
        if settings.encoder and y is not None and any(map(has_terms, table.columns[texts[0]])):
            fitted, parts = fitted._with_ngrams(table, parts, settings, None if has_tags else y)
        return fitted, fitted._joined(table, parts)

    def _with_ngrams(
        self, table: Table, parts: list[Matrix], settings: Settings, y: Labels | None
    ) -> tuple[Self, list[Matrix]]:
        """Add one block of the n-grams of all text columns, if the labels show that it helps.

        Tags need no test, since one word often brings one, and an encoder blurs it among the rest.
        """
        if y is not None and not beside_encoder.can_tell(y):
            return self, parts
        end, encoded = len(self.texts), np.hstack(self.weighed(parts))
        block, ngrams = Text.of_ngrams(table, self.text_columns, settings)
        if y is not None:
            if not beside_encoder.ngrams_help(encoded, beside_encoder.WEIGHT * ngrams, y):
                return self, parts
            log.info("The labels show that n-grams help, so they go beside the encoder")
        start = encoded.shape[1]

        def reweigh(X: Matrix, y: Labels) -> Vector:
            factors = self.reweigh(X, y) if self.reweigh else np.ones(X.shape[1])
            return factors * beside_encoder.factors(start, start + ngrams.shape[1], X * factors, y)

        blocks = [*self.blocks[:end], block, *self.blocks[end:]]
        weights = [*self.text_weights, beside_encoder.WEIGHT]
        grown = replace(self, blocks=blocks, text_weights=weights)
        grown = grown if y is None else replace(grown, reweigh=reweigh)
        return grown, [*parts[:end], ngrams, *parts[end:]]

    @property
    def columns(self) -> list[str]:
        return [*dict.fromkeys(name for block in self.blocks for name in block.columns)]

    @property
    def text_columns(self) -> list[str]:
        """The heaviest first."""
        weighed = sorted(
            zip(self.text_weights, self.texts, strict=False), key=lambda pair: -pair[0]
        )
        return [*dict.fromkeys(name for _, block in weighed for name in block.columns)]

    @property
    def texts(self) -> list[Text]:
        return [block for block in self.blocks if isinstance(block, Text)]

    def weighed(self, texts: Sequence[Matrix]) -> list[Matrix]:
        return [weight * part for weight, part in zip(self.text_weights, texts, strict=False)]

    def profiles(self, table: Table, rows: Indices) -> list[Profile]:
        """N-grams beside an encoder would only repeat their column's."""
        blocks = {(block.kind, block.columns[0]): block for block in self.blocks}.values()
        return [profile for block in blocks for profile in block.profiles(table, rows)]

    def transform(self, table: Table) -> Features:
        if not self.blocks:
            return Features(np.empty((len(table), 0)), *np.zeros((3, len(table)), dtype=bool))
        return self._joined(table, [block.transform(table) for block in self.blocks[::-1]][::-1])

    def _joined(self, table: Table, parts: list[Matrix]) -> Features:
        texts, others = parts[: len(self.texts)], parts[len(self.texts) :]
        empty_text = np.full(len(table), bool(texts))
        for part in texts:
            empty_text &= ~part.any(axis=1)
        if empty_text.any():
            log.warning(
                "%d of %d texts are empty or have no known word; the first is in %s",
                empty_text.sum(),
                len(table),
                table.where(int(empty_text.argmax())),
            )
        matrix = np.hstack(
            [*self.weighed(texts), *(self.weight * part for part in others)], dtype=float
        )
        unfamiliar = np.logical_or.reduce([block.unfamiliar(table) for block in self.blocks])
        unreadable = np.zeros(len(table), dtype=bool)
        for block, part in zip(self.blocks, parts, strict=True):
            if block.kind == IMAGE:
                unreadable |= ~part.any(axis=1)
        return Features(matrix, empty_text, unfamiliar, unreadable)


def _text_columns(table: Table, kinds: ColumnKinds) -> list[str]:
    """Order them by their cells, so that a column's name changes nothing."""
    names = sorted(kinds.of_kind(TEXT), key=lambda name: sorted(table.columns[name]))
    return [name for name in names if any(map(has_terms, table.columns[name]))] or names[:1]

"""A column of free text, embedded. Each has a block of its own, so that none drowns another."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np

from jointgraph.arrays import Indices, Mask, Matrix
from jointgraph.features.blocks.block import Block, Settings
from jointgraph.features.boilerplate import has_markup, repeated_passages, without_markup
from jointgraph.features.ngrams import READ_CHARACTERS, Ngrams, dimensions_for
from jointgraph.features.profiles import Amounts, Profile, Shares
from jointgraph.features.text import Encoder, WordVectors
from jointgraph.features.tfidf import Tfidf
from jointgraph.features.vocabulary import Vocabulary
from jointgraph.stored_keys import pack_fields, unpack_fields
from jointgraph.tables.table import Table, shorten, tidy

log = logging.getLogger(__name__)

MANY_CUTS = 0.05
"""Fewer cut texts get only a notice."""
_EMBEDDERS = {"ngrams": Ngrams, "tfidf": Tfidf, "vectors": WordVectors, "encoder": Encoder}


@dataclass(frozen=True)
class Text(Block):
    """Its rows have unit length, or are zeros where no word is known.

    Models up to format 3 joined their text columns in one block, and kept any markup.
    """

    kind = "text"
    embedder: Ngrams | Tfidf | WordVectors | Encoder
    """`Tfidf` comes only from saved models of format 1."""
    vocabulary: Vocabulary | None = None
    strips_markup: bool = True

    @classmethod
    def fit(cls, table: Table, columns: list[str], settings: Settings) -> tuple[Self, Matrix]:
        texts = joined_text(table, columns)
        _warn_of_boilerplate(table, columns[0], texts)
        if settings.vectors is not None:
            vectors, features = WordVectors.fit(texts, settings.vectors)
            return cls(columns, vectors), features
        _warn_of_cuts(table, columns, texts)
        if (name := settings.encoder) is not None:
            encoder, features = Encoder.fit(texts, name, settings.prompt, settings.revision)
            return cls(columns, encoder), features
        ngrams, vocabulary, features = _counted(tuple(texts), dimensions_for(settings.n_classes))
        return cls(columns, ngrams, vocabulary), features.copy()

    @classmethod
    def of_ngrams(cls, table: Table, columns: list[str], settings: Settings) -> tuple[Self, Matrix]:
        """Return a block to go beside an encoder's, which has said all that needs saying."""
        texts = tuple(joined_text(table, columns))
        ngrams, _, features = _counted(texts, dimensions_for(settings.n_classes))
        return cls(columns, ngrams), features

    def transform(self, table: Table) -> Matrix:
        texts = joined_text(table, self.columns, self.strips_markup)
        if self.vocabulary or isinstance(self.embedder, Encoder):
            _warn_of_cuts(table, self.columns, texts)
        return self.embedder.transform(texts)

    def unfamiliar(self, table: Table) -> Mask:
        if self.vocabulary is None:
            return super().unfamiliar(table)
        return self.vocabulary.unfamiliar(joined_text(table, self.columns, self.strips_markup))

    def profiles(self, table: Table, rows: Indices) -> list[Profile]:
        name = self.columns[0]
        cells = table.columns[table.find(name)]
        texts = [tidy(without_markup(cells[row])[:READ_CHARACTERS]).lower() for row in rows]
        return [
            Shares.of_words(name, [re.findall(r"\w+", text) or [""] for text in texts]),
            Amounts.of(name, np.array([*map(len, texts)], float), " length in characters"),
        ]

    def to_arrays(self) -> dict[str, Any]:
        name = next(name for name, kind in _EMBEDDERS.items() if type(self.embedder) is kind)
        parts = pack_fields("text", self.embedder) | pack_fields("vocabulary", self.vocabulary)
        return {"columns": self.columns, "embedder": name, "strips": self.strips_markup, **parts}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        embedder = unpack_fields("text", arrays, _EMBEDDERS[arrays["embedder"]])
        vocabulary = unpack_fields("vocabulary", arrays, Vocabulary)
        return cls(arrays["columns"], embedder, vocabulary, arrays.get("strips", False))


@lru_cache(4)
def _counted(texts: tuple[str, ...], dimensions: int) -> tuple[Ngrams, Vocabulary, Matrix]:
    """Kept, since the next round in this process has the same texts."""
    ngrams = Ngrams.fit(texts, dimensions)
    return ngrams, Vocabulary.fit(texts), ngrams.transform(texts)


def joined_text(table: Table, columns: Sequence[str], strips_markup: bool = True) -> list[str]:
    cells = (table.columns[table.find(name)] for name in columns)
    plain = without_markup if strips_markup else str
    return [tidy(" ".join(map(plain, row))) for row in zip(*cells, strict=True)]


def _warn_of_boilerplate(table: Table, column: str, texts: list[str]) -> None:
    if count := sum(map(has_markup, table.columns[column])):
        log.info("%d cells of the column %r are HTML, whose markup is taken out", count, column)
    if found := repeated_passages(texts):
        log.warning(
            "%.0f%% of the words in the column %r are in passages that many texts repeat, such as "
            "%r. Texts then look alike by their signatures, notices or quoted replies. Take those "
            "out, unless they tell the class",
            100 * found[0],
            column,
            shorten(found[1], 80),
        )


def _warn_of_cuts(table: Table, columns: list[str], texts: list[str]) -> None:
    if cut := [row for row, text in enumerate(texts) if len(text) > READ_CHARACTERS]:
        log.log(
            logging.WARNING if len(cut) > MANY_CUTS * len(texts) else logging.INFO,
            "%d of %d texts in the column %s are cut after %s characters; the first is in %s",
            len(cut),
            len(texts),
            ", ".join(map(repr, columns)),
            f"{READ_CHARACTERS:,}",
            table.where(cut[0]),
        )

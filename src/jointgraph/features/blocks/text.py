"""Columns of free text, joined into one text a row and embedded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from jointgraph.arrays import Mask, Matrix
from jointgraph.features.blocks.block import Block, Settings
from jointgraph.features.ngrams import Ngrams, dimensions_for
from jointgraph.features.text import Encoder, WordVectors
from jointgraph.features.tfidf import Tfidf
from jointgraph.features.vocabulary import Vocabulary
from jointgraph.files import pack_fields, unpack_fields
from jointgraph.tables.table import Table, tidy

_EMBEDDERS = {"ngrams": Ngrams, "tfidf": Tfidf, "vectors": WordVectors, "encoder": Encoder}


@dataclass(frozen=True)
class Text(Block):
    """Its rows have unit length, or are zeros where no word is known."""

    kind = "text"
    embedder: Ngrams | Tfidf | WordVectors | Encoder
    """`Tfidf` comes only from saved models of format 1."""
    vocabulary: Vocabulary | None = None

    @classmethod
    def fit(cls, table: Table, columns: list[str], settings: Settings) -> tuple[Self, Matrix]:
        texts = joined_text(table, columns)
        if settings.vectors is not None:
            vectors, features = WordVectors.fit(texts, settings.vectors)
            return cls(columns, vectors), features
        if (name := settings.encoder) is not None:
            encoder, features = Encoder.fit(texts, name, settings.prompt, settings.revision)
            return cls(columns, encoder), features
        ngrams = Ngrams.fit(texts, dimensions_for(settings.n_classes))
        return cls(columns, ngrams, Vocabulary.fit(texts)), ngrams.transform(texts)

    def transform(self, table: Table) -> Matrix:
        return self.embedder.transform(joined_text(table, self.columns))

    def unfamiliar(self, table: Table) -> Mask:
        if self.vocabulary is None:
            return super().unfamiliar(table)
        return self.vocabulary.unfamiliar(joined_text(table, self.columns))

    def to_arrays(self) -> dict[str, Any]:
        name = next(name for name, kind in _EMBEDDERS.items() if type(self.embedder) is kind)
        parts = pack_fields("text", self.embedder) | pack_fields("vocabulary", self.vocabulary)
        return {"columns": self.columns, "embedder": name, **parts}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        embedder = unpack_fields("text", arrays, _EMBEDDERS[arrays["embedder"]])
        return cls(arrays["columns"], embedder, unpack_fields("vocabulary", arrays, Vocabulary))


def joined_text(table: Table, columns: Sequence[str]) -> list[str]:
    cells = (table.columns[table.find(name)] for name in columns)
    return [tidy(" ".join(row)) for row in zip(*cells, strict=True)]

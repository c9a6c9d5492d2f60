"""A column of paths to pictures, embedded."""

import logging
from dataclasses import dataclass
from typing import Self

import numpy as np

from jointgraph.arrays import Matrix, Vector
from jointgraph.errors import InputError
from jointgraph.features.blocks.block import Block, Settings
from jointgraph.features.blocks.vectors import leading_deviation
from jointgraph.features.encoders import check_same_encoder, pinned
from jointgraph.features.image_encoder import image_embeddings
from jointgraph.features.images import image_folder, image_path
from jointgraph.tables.table import Table, shorten

log = logging.getLogger(__name__)

ENCODER = "facebook/dinov2-small"


@dataclass(frozen=True)
class Images(Block):
    """Its rows are centred, and are zeros where the picture cannot be read."""

    kind = "image"
    source: str
    revision: str | None
    probe: Vector
    mean: Vector
    spread: float

    @classmethod
    def fit(cls, table: Table, columns: list[str], settings: Settings) -> tuple[Self, Matrix]:
        source, revision = pinned(settings.image_encoder or ENCODER, None)
        probe, *embeddings = _embedded(table, columns[0], source, revision)
        readable = np.array(sorted(filter(len, embeddings), key=bytes))
        if len(readable) < 2:
            raise InputError(
                f"{table.source}: the column {columns[0]!r} names no two pictures that can be "
                f"read. Paths such as {shorten(max(table.columns[columns[0]]), 60)!r} were looked "
                f"for in {image_folder(table, columns[0])} and in the working folder."
            )
        mean, spread = readable.mean(axis=0, dtype=float), leading_deviation(readable) or 1.0
        block = cls(columns, source, revision, probe, mean, spread)
        return block, block._scaled(table, embeddings)

    def transform(self, table: Table) -> Matrix:
        probe, *embeddings = _embedded(table, self.columns[0], self.source, self.revision)
        check_same_encoder(probe, self.probe, self.source, "--image-encoder")
        return self._scaled(table, embeddings)

    def _scaled(self, table: Table, embeddings: list[Vector]) -> Matrix:
        if unread := [row for row, embedding in enumerate(embeddings) if not len(embedding)]:
            log.warning(
                "%d of %d pictures are missing or cannot be read, so their rows are flagged; the "
                "first is %r in %s",
                len(unread),
                len(table),
                shorten(table.columns[table.find(self.columns[0])][unread[0]], 80),
                table.where(unread[0]),
            )
        filled = np.array([each if len(each) else self.mean for each in embeddings])
        return (filled - self.mean) / self.spread


def _embedded(table: Table, column: str, source: str, revision: str | None) -> list[Vector]:
    folder, cells = image_folder(table, column), table.columns[table.find(column)]
    return image_embeddings([image_path(folder, cell) for cell in cells], source, revision)

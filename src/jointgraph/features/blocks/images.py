"""A column of pictures or their paths, embedded."""

import logging
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from jointgraph.arrays import Matrix, Vector, unit_rows
from jointgraph.errors import InputError
from jointgraph.features.blocks.block import Block, Settings
from jointgraph.features.blocks.vectors import leading_deviation
from jointgraph.features.encoders import check_same_encoder, pinned
from jointgraph.features.image_encoder import image_embeddings
from jointgraph.features.image_files import image_folder, picture_of, some_pictures
from jointgraph.features.images import WHITE_SAMPLE, white_of
from jointgraph.features.principal import principal_axes
from jointgraph.stored_keys import stored_as
from jointgraph.tables.table import Table, shorten

log = logging.getLogger(__name__)

ENCODER = "facebook/dinov2-small"
LEAST_DIMENSIONS, DIMENSIONS_PER_CLASS = 48, 4
"""Of the main directions that are kept. On CIFAR-10, with seeds from 100, the others cost 1 to 3
points of accuracy."""


@stored_as("columns", "source", "revision", "probe", "mean", "directions", "spread", "white")
@dataclass(frozen=True)
class Images(Block):
    """Its rows have one length, or are zeros where the picture cannot be read."""

    kind = "image"
    source: str
    revision: str | None
    probe: Vector
    mean: Vector
    directions: Matrix
    spread: float = 1
    white: float | None = None
    """In pictures of more than 8 bits. None in models of version 0.1."""

    @classmethod
    def fit(cls, table: Table, columns: list[str], settings: Settings) -> tuple[Self, Matrix]:
        source, revision = pinned(settings.image_encoder or ENCODER, None)
        folder = image_folder(table, columns[0])
        white = white_of(some_pictures(table, columns[0], folder, WHITE_SAMPLE))
        probe, *embeddings = _embedded(table, columns[0], source, revision, white)
        readable = np.unique([*filter(len, embeddings)], axis=0).astype(float)
        if len(readable) < 2:
            raise InputError(
                f"{table.source}: the column {columns[0]!r} names no two different pictures that "
                f"can be read. Paths such as {shorten(max(table.columns[columns[0]]), 60)!r} "
                f"were looked for in {folder} and in the working folder."
            )
        count = max(LEAST_DIMENSIONS, DIMENSIONS_PER_CLASS * (settings.n_classes or 0))
        directions = principal_axes(np.cov(readable.T), min(count, len(readable)))[1]
        block = cls(
            columns, source, revision, probe, readable.mean(axis=0), directions.copy(), white=white
        )
        features = block._scaled(table, embeddings)
        spread = leading_deviation(features) or 1.0
        return replace(block, spread=spread), features / spread

    def transform(self, table: Table) -> Matrix:
        probe, *embeddings = _embedded(
            table, self.columns[0], self.source, self.revision, self.white
        )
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
        main = (filled - self.mean) @ self.directions
        return unit_rows(main) / self.spread


def _embedded(
    table: Table, column: str, source: str, revision: str | None, white: float | None
) -> list[Vector]:
    folder, cells = image_folder(table, column), table.columns[table.find(column)]
    return image_embeddings([picture_of(folder, cell) for cell in cells], source, revision, white)

"""What a row holds, put so that a person can judge it. The report and the review page share it."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from jointgraph.arrays import Graph
from jointgraph.features.blocks.text import joined_text
from jointgraph.features.column_kinds import IMAGE, TEXT, id_column
from jointgraph.features.image_files import picture_of, some_pictures
from jointgraph.features.images import WHITE_SAMPLE, thumbnail, white_of
from jointgraph.graphs.given import undirected
from jointgraph.labeling.reading.request import RoundRequest
from jointgraph.tables.table import listing, shorten


@dataclass(frozen=True)
class Content:
    request: RoundRequest

    @cached_property
    def id_column(self) -> str | None:
        found = id_column(self.request.data.table, self.request.options.id)
        return None if found in self.request.kinds.of_kind(IMAGE) else found

    def brief(self, row: int) -> str:
        """Return the row's text, or else its cells, or else its links."""
        table, names = self.request.data.table, islice(self.request.kinds.used, 12)
        cells = (f"{name}: {shorten(table.columns[name][row], 40)}" for name in names)
        texts = replace(table, columns={name: [table.columns[name][row]] for name in self._texts})
        if words := "".join(joined_text(texts, self._texts)) or "; ".join(cells):
            return words
        assert self.request.links
        ids = [self.request.links.ids[other] for other in self.linked(row)]
        return f"linked to {listing(ids, 5)}" if ids else "no links"

    def linked(self, row: int) -> list[int]:
        return self._links[[row]].indices.tolist() if self.request.links else []

    def thumbnail(self, row: int, side: int) -> bytes | None:
        for name in self.request.kinds.of_kind(IMAGE):
            cell = self.request.data.table.columns[name][row]
            return thumbnail(picture_of(self._image_folder, cell), side, self._white)
        return None

    @property
    def _image_folder(self) -> Path:
        return Path(self.request.options.image_folder or "")

    @cached_property
    def _texts(self) -> list[str]:
        return self.request.kinds.of_kind(TEXT)

    @cached_property
    def _white(self) -> float:
        table, (name,) = self.request.data.table, self.request.kinds.of_kind(IMAGE)
        return white_of(some_pictures(table, name, self._image_folder, WHITE_SAMPLE))

    @cached_property
    def _links(self) -> Graph:
        assert self.request.links
        return undirected(self.request.links.matrix())

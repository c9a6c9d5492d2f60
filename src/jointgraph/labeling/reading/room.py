"""Refuse a long table whose features would not fit in memory, before any are made."""

from jointgraph.errors import LimitError
from jointgraph.features.blocks.categories import Categories
from jointgraph.features.blocks.tags import Tags
from jointgraph.features.column_kinds import CATEGORY, IMAGE, TAGS, TEXT, VECTOR
from jointgraph.features.ngrams import dimensions_for
from jointgraph.labeling.reading.request import RoundRequest

ANY_WIDTH_ROWS = 200_000
MAX_VALUES = 180_000_000
"""Of a longer table: rows × (features + 2 classes). A round holds about 45 bytes for each."""
PRETRAINED_WIDTH = 768
"""A usual one. The true one is not known until the model is loaded."""


def require_room(request: RoundRequest) -> None:
    table, classes, options = request.data.table, len(request.data.classes), request.options
    if len(table) <= ANY_WIDTH_ROWS:
        return
    is_pretrained = options.encoder or options.vectors

    def width(cells: list[str], kind: str) -> int:
        if kind == TEXT and not is_pretrained:
            return dimensions_for(classes)
        if kind == VECTOR:
            return len(max(cells[:1000], key=len).replace(",", " ").split())
        if kind == CATEGORY:
            return min(len({*cells}), Categories.most)
        return {TEXT: PRETRAINED_WIDTH, IMAGE: PRETRAINED_WIDTH, TAGS: Tags.most}.get(kind, 1)

    features = sum(width(table.columns[name], kind) for name, kind in request.kinds.used.items())
    if len(table) > (most := max(ANY_WIDTH_ROWS, MAX_VALUES // (features + 2 * classes + 1))):
        raise LimitError(
            f"{table.source} has {len(table):,} rows, and with about {features:,} features and "
            f"{classes} classes the limit is {most:,}. Run `jointgraph label` on a part that holds "
            "the labels, and `jointgraph predict` on the rest."
        )

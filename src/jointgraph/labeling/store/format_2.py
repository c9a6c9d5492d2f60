"""Formats 1 and 2 of model.npz, whose featuriser had a field for each kind of column."""

from typing import Any

import numpy as np

from jointgraph.stored_keys import pack_fields

Stored = dict[str, Any]
_SCALING = ("median", "low", "high", "mean", "scale")


def with_blocks(manifest: Stored, values: Stored) -> tuple[Stored, Stored]:
    """Return the manifest and the values as format 3 names them."""
    old = manifest["featurizer"]
    numbers, categories, vectors = old["scalings"], old["categories"], old.get("vector_columns", {})
    parts = {
        "text": {"columns": old["text_columns"], "embedder": manifest["text_kind"], **values},
        "numeric": {"columns": [*numbers]}
        | {key: np.array([scaling[key] for scaling in numbers.values()]) for key in _SCALING},
        "category": {"columns": [*categories], "values": [*categories.values()]},
        "vector": {
            "columns": [*vectors],
            "means": [mean for mean, _ in vectors.values()],
            "spreads": [spread for _, spread in vectors.values()],
        },
    }
    kinds = [kind for kind in parts if parts[kind]["columns"]]
    values = {key.replace("names/reach", "names/trade_off"): values[key] for key in values}
    for number, kind in enumerate(kinds):
        values |= pack_fields(f"block {number}", parts[kind])
    return manifest | {"blocks": kinds, "weight": old["weight"]}, values

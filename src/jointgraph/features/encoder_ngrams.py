"""An encoder's embedding beside n-grams, as a study's features."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from jointgraph.arrays import Mask, Matrix, unit_rows
from jointgraph.features.beside_encoder import WEIGHT
from jointgraph.features.encoders import sentence_embeddings
from jointgraph.features.ngrams import ngrams


def encoder_ngrams(
    texts: Sequence[str],
    model: str,
    n_classes: int | None = None,
    unseen: Mask | None = None,
    weight: float = WEIGHT,
    **encoder: Any,
) -> Matrix:
    """Return both parts centred, with the lengths 1 and `weight`, and scaled to unit rows."""
    seen = slice(None) if unseen is None else ~unseen
    parts = sentence_embeddings(texts, model, **encoder), ngrams(texts, n_classes, unseen=unseen)
    first, second = (unit_rows(part - part[seen].mean(axis=0)) for part in parts)
    return unit_rows(np.hstack([first, weight * second]))

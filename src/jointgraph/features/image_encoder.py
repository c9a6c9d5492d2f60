"""Embed pictures with a pretrained model, after that model's own preprocessing."""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image
from tqdm import tqdm

from jointgraph.arrays import Vector
from jointgraph.features.cache import cached_embeddings
from jointgraph.features.encoders import loading, located
from jointgraph.features.images import file_state, open_image
from jointgraph.files import digest
from jointgraph.tables.table import MAX_ROWS

log = logging.getLogger(__name__)

MAX_ASPECT = 8
"""A longer picture is cropped first. Scaled up by its short side, it could fill the memory."""


def image_embeddings(paths: Sequence[Path], model: str, revision: str | None) -> list[Vector]:
    """Return unit vectors, or an empty one for a file that is no readable picture.

    The first is that of a fixed test picture, which tells this encoder from others.
    """
    folder, state = located(model, revision)

    def embed(places: list[int]) -> Iterator[Vector]:
        is_quiet = len(places) < 20 or not log.isEnabledFor(logging.INFO)
        for place in tqdm(places, "Encoding pictures", disable=is_quiet or None):
            image = open_image(paths[place - 1]) if place else Image.radial_gradient("L")
            with loading(model):
                yield np.empty(0) if image is None else _encoder(folder, state)(image)

    contents = [_content(path, file_state(path)) for path in paths]
    return cached_embeddings(f"image {state}", [b"test picture", *contents], embed)


@lru_cache(MAX_ROWS)
def _content(path: Path, state: tuple[int, int] | None) -> bytes:
    try:
        return digest(path).encode() if state else b""
    except OSError:
        return b""


@lru_cache(1)
def _encoder(folder: Path, state: str) -> Callable[[Image.Image], Vector]:
    """`state` makes a changed folder load anew."""
    import torch
    from transformers import AutoImageProcessor, AutoModel

    processor = AutoImageProcessor.from_pretrained(folder, backend="pil")
    network, loaded = AutoModel.from_pretrained(
        folder, dtype="float32", use_safetensors=True, output_loading_info=True
    )
    # Weights that the file lacks are random. A classifier's file often has none for the pooler.
    if missing := sorted(name for name in loaded["missing_keys"] if "pooler" not in name):
        raise ValueError(f"it has no weights for {missing[0]}")
    network = getattr(network, "vision_model", network).eval()

    def encode(image: Image.Image) -> Vector:
        left, top = (max(side - MAX_ASPECT * min(image.size), 0) // 2 for side in image.size)
        image = image.crop((left, top, image.width - left, image.height - top)).convert("RGB")
        with torch.inference_mode():
            output = network(**processor(images=image, return_tensors="pt"))
        pooled = None if loaded["missing_keys"] else getattr(output, "pooler_output", None)
        embedding = (output.last_hidden_state[:, 0] if pooled is None else pooled).flatten()
        return (embedding / embedding.norm()).numpy()

    return encode

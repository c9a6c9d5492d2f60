"""Embed pictures with a pretrained model, after that model's own preprocessing."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from jointgraph.arrays import Vector
from jointgraph.features.cache import cached_embeddings, fingerprint
from jointgraph.features.encoders import loading, located
from jointgraph.features.image_files import Picture, file_state
from jointgraph.features.images import check_pixels, open_image
from jointgraph.features.inference import frozen
from jointgraph.files import digest
from jointgraph.tables.table import MAX_ROWS
from jointgraph.threads import in_parallel, thread_count

MAX_ASPECT = 8
"""A longer picture is cropped first. Scaled up by its short side, it could fill the memory."""
PICTURES_A_THREAD = 16
"""Between two steps of the progress bar."""


def image_embeddings(
    pictures: Sequence[Picture], model: str, revision: str | None, white: float | None
) -> list[Vector]:
    """Return unit vectors, or an empty one for a file that is no readable picture.

    The first is that of a fixed test picture, which tells this encoder from others.
    `white` is that of `open_image`. Models of version 0.1 have none, and keep its pooling too.
    """
    folder, state = located(model, revision)

    def opened(place: int) -> Image.Image | None:
        return open_image(pictures[place - 1], white) if place else Image.radial_gradient("L")

    def encode(place: int) -> Vector:
        image = opened(place)
        return np.empty(0) if image is None else _encoder(folder, state, bool(white))(image)

    def embed(places: list[int]) -> Iterator[Vector]:
        for place in filter(None, places):
            check_pixels(pictures[place - 1])
        step = PICTURES_A_THREAD * thread_count()
        with loading(model):
            if any(map(opened, places)):  # load it once, before the threads ask for it
                _encoder(folder, state, bool(white))
            for start in range(0, len(places), step):
                yield from in_parallel(encode, places[start : start + step], None)

    contents = [p if isinstance(p, bytes) else _content(p, file_state(p)) for p in pictures]
    code = fingerprint(
        (__name__, check_pixels.__module__, frozen.__module__), ("pillow", "transformers")
    )
    name = f"{state} {white} {code}"
    return cached_embeddings("pictures", name, [b"test picture", *contents], embed)


@lru_cache(MAX_ROWS)
def _content(path: Path, state: tuple[int, int] | None) -> bytes:
    try:
        return digest(path).encode() if state else b""
    except OSError:
        return b""


@lru_cache(1)
def _encoder(folder: Path, state: str, has_own_pooling: bool) -> Callable[[Image.Image], Vector]:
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
    if has_own_pooling and network.config.is_encoder_decoder:
        raise ValueError("it gives no one vector for a picture")
    if hasattr(network.config, "mask_ratio"):  # ViT-MAE would hide most patches, at random
        network.config.mask_ratio = 0.0
    network = frozen(getattr(network, "vision_model", network))
    has_token = any(re.search("cls_token|class_embedding", name) for name in network.state_dict())

    def encode(image: Image.Image) -> Vector:
        left, top = (max(side - MAX_ASPECT * min(image.size), 0) // 2 for side in image.size)
        image = image.crop((left, top, image.width - left, image.height - top)).convert("RGB")
        with torch.inference_mode():
            output = network(**processor(images=image, return_tensors="pt"))
        pooled = None if loaded["missing_keys"] else getattr(output, "pooler_output", None)
        if pooled is None:
            pooled = (
                _pooled(output, has_token) if has_own_pooling else output.last_hidden_state[:, 0]
            )
        return (pooled / pooled.norm()).flatten().numpy()

    return encode


def _pooled(output: Any, has_token: bool) -> Any:
    """Without a pooler, a model's classifier reads its class token, or else its patches' mean."""
    if (token := getattr(output, "cls_token_value", None)) is not None:
        return token
    if (hidden := output.last_hidden_state).ndim == 4:
        return hidden.mean(dim=(2, 3))
    return hidden[:, 0] if has_token else hidden.mean(dim=1)

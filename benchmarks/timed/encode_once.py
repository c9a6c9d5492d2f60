"""Encode the texts or pictures that a JSON file lists, and print the time, less the loading.

python encode_once.py texts|library|pictures FILE.json NAME    # writes NAME.npy
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

TEXTS, PICTURES = "sentence-transformers/all-MiniLM-L6-v2", "facebook/dinov2-small"


def encoder(kind: str) -> Callable[[list[str]], Any]:
    if kind == "library":
        from sentence_transformers import SentenceTransformer

        return SentenceTransformer(TEXTS).encode
    if kind == "texts":
        from jointgraph.features.encoders import sentence_embeddings

        return lambda texts: sentence_embeddings(texts, TEXTS)
    from jointgraph.features.image_encoder import image_embeddings

    settings = [None, 255][: image_embeddings.__code__.co_argcount - 2]  # the release has no white
    return lambda paths: image_embeddings([*map(Path, paths)], PICTURES, *settings)  # type: ignore[arg-type]


if __name__ == "__main__":
    encode, file = encoder(sys.argv[1]), Path(sys.argv[2])
    encode((items := json.loads(file.read_text()))[:1])
    start = time.perf_counter()
    vectors = encode(items)
    print(json.dumps({"seconds": time.perf_counter() - start}))
    np.save(f"{sys.argv[3]}.npy", vectors)

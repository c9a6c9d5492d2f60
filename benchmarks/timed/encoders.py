"""MiniLM and DINOv2-small, with no cache. The loading is not timed."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import workloads
from PIL import Image

from jointgraph.data.intents import intents
from timed.sides import VERSION, Row, row, script

encode = partial(script, "encode_once.py")


def compared(work: str, kind: str, items: list[str]) -> Row:
    Path("items.json").write_text(json.dumps(items))
    ours = partial(encode, kind, "items.json", "a")
    if kind == "texts":
        found = row(
            work, ours, "sentence-transformers", partial(encode, "library", "items.json", "b"), 1
        )
    else:
        found = row(
            work, ours, VERSION, partial(encode, kind, "items.json", "b", checkout="release"), 1
        )
    return found | {
        "least_cosine": float(np.sum(np.load("a.npy") * np.load("b.npy"), axis=1).min())
    }


def rows() -> Iterator[Row]:
    short = sorted({*intents(workloads.source("banking77"), "test").inputs})[::2][:5000]
    yield compared("5,000 short texts", "texts", short)
    passages = [text for text, _ in workloads.passages(1500, 60)]
    yield compared("1,500 passages of 60 words", "texts", passages)
    rng = np.random.default_rng(0)
    for work, count, size in (
        ("small pictures", 160, (256, 256)),
        ("photos of 3 megapixels", 96, (2000, 1500)),
    ):
        paths = [f"{number}.jpg" for number in range(count)]
        for path in paths:
            Image.fromarray(rng.integers(256, size=(60, 80, 3), dtype=np.uint8)).resize(size).save(
                path
            )
        yield compared(f"{count} {work}", "pictures", paths)

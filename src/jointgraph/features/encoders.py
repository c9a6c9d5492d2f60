"""Pretrained encoders, from the Hugging Face hub or a folder. No pickle of theirs is read."""

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from jointgraph.arrays import Indices, Matrix, Vector, unit_rows
from jointgraph.errors import InputError
from jointgraph.features.inference import frozen, in_batches
from jointgraph.files import folder_fingerprint

_DOWNLOADED = ["*.safetensors", "*.json", "*.txt", "*.model", "*.codes", "*.jinja"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", "coreml/*"]
_tokenising = Lock()  # each call changes the tokeniser's settings


def sentence_embeddings(
    texts: Sequence[str],
    model: str,
    prompt: str | None = None,
    revision: str | None = None,
    device: str | None = None,
    in_pieces: bool = False,
    quiet: bool = False,
) -> Matrix:
    """Return a sentence-transformers model's n × d unit rows, and zeros for an empty text.

    `prompt` goes before each text: e5 needs "query: ". `revision` is a commit or tag on the hub.
    A text that overflows the model's window is cut, or with `in_pieces` is the mean of its pieces.
    """
    folder, state = located(model, revision)
    with loading(model):
        encoder = _sentence_model(folder, state, device)
    if prompt is None:
        prompt = encoder.prompts.get(encoder.default_prompt_name)
    # Sorted, since a text's last digits depend on the others in its batch.
    distinct = {text: row for row, text in enumerate(sorted(set(texts)))}
    pieces = [_pieces(text, encoder, prompt or "") if in_pieces else [text] for text in distinct]
    features = _encoded([piece for each in pieces for piece in each], encoder, prompt, quiet)
    if (counts := np.array([*map(len, pieces)])).max() > 1:
        features = unit_rows(np.add.reduceat(features, np.cumsum(counts) - counts))
    features[[not text for text in distinct]] = 0
    return features[[distinct[text] for text in texts]]


@lru_cache(2)  # a frozen one and a tuned one
def _sentence_model(folder: Path, state: str, device: str | None) -> Any:
    """`state` makes a changed folder load anew."""
    return frozen(open_sentence_model(folder, device))


def open_sentence_model(folder: Path, device: str | None) -> Any:
    """With no device, it takes a GPU if there is one."""
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(str(folder), device=device, model_kwargs={"use_safetensors": True})


def _encoded(texts: list[str], encoder: Any, prompt: str | None, quiet: bool) -> Matrix:
    import torch

    def encode(rows: Indices) -> Matrix:
        has_tokens = lengths[rows[0]] > 0  # a network fails on none
        with _tokenising:
            tokens = preprocessed(
                [texts[row] if has_tokens else "." for row in rows], encoder, prompt
            )
        with torch.inference_mode():
            vectors = encoder(tokens)["sentence_embedding"][:, : encoder.truncate_dim]
            return has_tokens * torch.nn.functional.normalize(vectors.float()).cpu().numpy()

    lengths = [1] * len(texts)
    if (window := _window(encoder)) < math.inf:
        with _tokenising:
            tokens = encoder.tokenizer([(prompt or "") + text for text in texts], verbose=False)
        lengths = [int(min(len(each), window)) for each in tokens["input_ids"]]
    return in_batches(encode, lengths, encoder.device, quiet)


def _window(encoder: Any) -> float:
    """A model that only looks up words has none, and its tokeniser is of another kind."""
    return (callable(getattr(encoder, "tokenizer", None)) and encoder.max_seq_length) or math.inf


def preprocessed(texts: list[str], encoder: Any, prompt: str | None) -> dict[str, Any]:
    from sentence_transformers.util import batch_to_device

    return batch_to_device(encoder.preprocess(texts, prompt=prompt), encoder.device)


def _pieces(text: str, encoder: Any, prompt: str) -> list[str]:
    """Halve a text, at a space if there is one, until each piece fits the encoder's window."""
    window, middle = _window(encoder), len(text) // 2
    # No token is shorter than a byte, and a few are added at the ends.
    if middle < 8 or len((prompt + text).encode()) + 4 <= window:
        return [text]
    if len(encoder.tokenizer(prompt + text, verbose=False)["input_ids"]) <= window:
        return [text]
    middle = max(middle, text.find(" ", middle, middle + middle // 2))
    halves = text[:middle], text[middle:].lstrip()
    return [piece for half in halves for piece in _pieces(half, encoder, prompt)]


@contextmanager
def loading(model: str) -> Iterator[None]:
    """Turn whatever goes wrong while a model is loaded into one message."""
    try:
        yield
    except Exception as error:  # the hub, the tokeniser and the weights each have their own kinds
        if isinstance(error, ImportError) and str(error.name).endswith(("transformers", "_hub")):
            raise InputError(
                "An encoder needs sentence-transformers: pip install 'jointgraph[encoder]'."
            ) from None
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"Cannot load the encoder {model!r}. Check its name, its revision and the network, or "
            "give the folder of a model saved as safetensors: pickled weights are never read. "
            f"The cause: {cause}"
        ) from None


def model_folder(model: str, revision: str | None = None) -> Path:
    """Return the folder of a model, which for one from the hub is named after its commit."""
    folder = Path(model) if Path(model).is_dir() else _downloaded(model, revision)
    # Modules other than the transformer ignore `use_safetensors`, and fall back on this file.
    for place, _, files in os.walk(folder, followlinks=True):
        if "pytorch_model.bin" in files and not Path(place, "model.safetensors").exists():
            raise InputError(f"{Path(place, 'pytorch_model.bin')} is a pickle.")
    return folder


def pinned(model: str, revision: str | None) -> tuple[str, str | None]:
    """Return a folder's absolute path, or a name on the hub with its commit."""
    if not Path(model).is_dir():
        with loading(model):
            return model, model_folder(model, revision).name
    if revision is not None:
        raise InputError(f"{model} is a folder, which has no revisions. Leave the revision out.")
    return str(Path(model).absolute()), None


def located(model: str, revision: str | None) -> tuple[Path, str]:
    """Return a model's folder, and a description of its files in which any change shows."""

    def state(file: Path) -> str:
        return f"{file} {file.exists() and (file.stat().st_size, file.stat().st_ctime_ns)}"

    with loading(model):
        folder = model_folder(model, revision)
        return folder, folder_fingerprint(folder.absolute(), state)


def check_same_encoder(probe: Vector, saved: Vector, source: str, option: str) -> None:
    """Compare two embeddings of one probe by their cosine: in bfloat16 their lengths vary."""
    lengths = np.linalg.norm(probe) * np.linalg.norm(saved)
    if probe.shape != saved.shape or probe @ saved < 0.999 * lengths:
        raise InputError(
            f"{source} is not the encoder that the model was made with. "
            f"Say where that one is with {option}, or run `jointgraph label` again."
        )


@cache
def _downloaded(name: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download

    if "/" not in name:  # sentence-transformers lets its own models go by their short names
        with suppress(OSError):
            return _downloaded(f"sentence-transformers/{name}", revision)
    return Path(
        snapshot_download(
            name, revision=revision, allow_patterns=_DOWNLOADED, ignore_patterns=_OTHER_RUNTIMES
        )
    )

"""The three ways to turn a table's text into numbers, each of which can be saved and reused."""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn, Self, TypeAlias

from sklearn.preprocessing import normalize

from jointgraph.arrays import Matrix, Vector
from jointgraph.errors import InputError
from jointgraph.features.tfidf import Tfidf

log = logging.getLogger(__name__)

_PROBE = "A sentence whose embedding tells this encoder from others."


@dataclass(frozen=True)
class WordVectors:
    """Mean word vectors. The file is too large to store, so the model keeps a fingerprint."""

    source: str
    fingerprint: str

    @classmethod
    def fit(cls, texts: Sequence[str], path: Path) -> tuple[Self, Matrix]:
        from jointgraph.features.word_vectors import embed_texts

        features = normalize(embed_texts(texts, path))
        return cls(str(path.absolute()), _fingerprint(path)), features

    def transform(self, texts: Sequence[str]) -> Matrix:
        from jointgraph.features.word_vectors import mean_vectors

        if _fingerprint(Path(self.source)) != self.fingerprint:
            raise InputError(
                f"The word vectors that the model was made with are not at {self.source}. "
                "Say where they are with --vectors."
            )
        return normalize(mean_vectors(texts, Path(self.source)))


def _fingerprint(path: Path) -> str:
    """Hash the first megabyte of the file, or of the archive that holds it."""
    for file in (path, *path.parents):
        if file.is_file():
            with file.open("rb") as stream:
                return hashlib.sha256(stream.read(1 << 20)).hexdigest()
    return ""


@dataclass(frozen=True)
class Encoder:
    """A sentence-transformers model, by name or folder."""

    source: str
    probe: Vector

    @classmethod
    def fit(cls, texts: Sequence[str], name: str) -> tuple[Self, Matrix]:
        features = _encode([_PROBE, *texts], name)
        source = str(Path(name).absolute()) if Path(name).is_dir() else name
        return cls(source, features[0]), features[1:]

    def transform(self, texts: Sequence[str]) -> Matrix:
        features = _encode([_PROBE, *texts], self.source)
        if features[0].shape != self.probe.shape or features[0] @ self.probe < 0.999:
            raise InputError(
                f"{self.source} is not the encoder that the model was made with. "
                "Say where that one is with --encoder, or run `jointgraph label` again."
            )
        return features[1:]


def _encode(texts: list[str], name: str) -> Matrix:
    distinct = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    features = _load_encoder(name).encode(
        list(distinct), normalize_embeddings=True, show_progress_bar=log.isEnabledFor(logging.INFO)
    )
    features[[not text for text in distinct]] = 0
    return features[[distinct[text] for text in texts]]


def _load_encoder(name: str) -> Any:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise InputError(
            "--encoder needs sentence-transformers: pip install 'jointgraph[encoder]'."
        ) from None
    try:
        with _no_pickle():
            return SentenceTransformer(name, model_kwargs={"use_safetensors": True})
    except Exception as error:  # the hub, the tokeniser and the weights each have their own kinds
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"Cannot load the encoder {name!r}. Check its name and the network, or give the folder "
            f"of a model saved as safetensors: pickled weights are never read. The cause: {cause}"
        ) from None


@contextmanager
def _no_pickle() -> Iterator[None]:
    """Disable `torch.load`: modules other than the transformer ignore `use_safetensors`."""
    import torch

    def refuse(file: Any, *_: Any, **__: Any) -> NoReturn:
        raise InputError(f"{file} is a pickle.")

    load, torch.load = torch.load, refuse
    try:
        yield
    finally:
        torch.load = load


TextFeaturizer: TypeAlias = Tfidf | WordVectors | Encoder


def fit_text(
    texts: Sequence[str], vectors: Path | None, encoder: str | None
) -> tuple[TextFeaturizer, Matrix]:
    """Return a featuriser and the texts' features: unit rows, or zeros where nothing is known."""
    if vectors is not None:
        return WordVectors.fit(texts, Path(vectors))
    if encoder is not None:
        return Encoder.fit(texts, encoder)
    return Tfidf.fit(texts)

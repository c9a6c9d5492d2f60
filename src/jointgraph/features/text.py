"""Pretrained ways to embed a table's text, which a saved model finds and recognises again."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from jointgraph.arrays import Matrix, Vector, unit_rows
from jointgraph.errors import InputError
from jointgraph.features import inference
from jointgraph.features.cache import BATCH, cached_embeddings, fingerprint
from jointgraph.features.encoders import check_same_encoder, located, pinned, sentence_embeddings
from jointgraph.features.ngrams import READ_CHARACTERS
from jointgraph.features.word_vectors import embed_texts, mean_vectors
from jointgraph.stored_keys import stored_as

_PROBE = "A sentence whose embedding tells this encoder from others."


@stored_as("source", "fingerprint")
@dataclass(frozen=True)
class WordVectors:
    """Mean word vectors. The file is too large to store, so the model keeps a fingerprint."""

    source: str
    fingerprint: str

    @classmethod
    def fit(cls, texts: Sequence[str], path: Path) -> tuple[Self, Matrix]:
        features = unit_rows(embed_texts(texts, path))
        return cls(str(path.absolute()), _fingerprint(path)), features

    def transform(self, texts: Sequence[str]) -> Matrix:
        if _fingerprint(Path(self.source)) != self.fingerprint:
            raise InputError(
                f"The word vectors that the model was made with are not at {self.source}. "
                "Say where they are with --vectors."
            )
        return unit_rows(mean_vectors(texts, Path(self.source)))


def _fingerprint(path: Path) -> str:
    """Hash the first megabyte of the file, or of the archive that holds it."""
    for file in (path, *path.parents):
        if file.is_file():
            with file.open("rb") as stream:
                return hashlib.sha256(stream.read(1 << 20)).hexdigest()
    return ""


@stored_as("source", "probe", "prompt", "revision", "in_pieces")
@dataclass(frozen=True)
class Encoder:
    """A sentence-transformers model, by name or folder."""

    source: str
    probe: Vector
    prompt: str | None = None
    revision: str | None = None
    """The commit of a model from the hub, so that a later upload changes nothing."""
    in_pieces: bool = False
    """Models up to format 3 cut a text at the encoder's window."""

    @classmethod
    def fit(
        cls, texts: Sequence[str], name: str, prompt: str | None, revision: str | None
    ) -> tuple[Self, Matrix]:
        name, revision = pinned(name, revision)
        features = _encoded(texts, name, prompt, revision, in_pieces=True)
        return cls(name, features[0], prompt, revision, in_pieces=True), features[1:]

    def transform(self, texts: Sequence[str]) -> Matrix:
        features = _encoded(texts, self.source, self.prompt, self.revision, self.in_pieces)
        check_same_encoder(features[0], self.probe, self.source, "--encoder")
        return features[1:]


def _encoded(
    texts: Sequence[str], name: str, prompt: str | None, revision: str | None, in_pieces: bool
) -> Matrix:
    """The first row is the probe's."""
    read = [_PROBE, *(text[: READ_CHARACTERS if in_pieces else None] for text in texts)]
    _, state = located(name, revision)

    def embed(places: list[int]) -> Iterator[Vector]:
        for start in range(0, len(places), BATCH):
            new = [read[place] for place in places[start : start + BATCH]]
            yield from sentence_embeddings(new, name, prompt, revision, None, in_pieces, quiet=True)

    contents = [text.encode(errors="surrogatepass") for text in read]
    code = fingerprint(
        (pinned.__module__, inference.__name__), ("sentence-transformers", "transformers")
    )
    model = f"{state} {prompt!r} {in_pieces} {code}"
    return np.array(cached_embeddings("texts", model, contents, embed))

"""Pretrained ways to embed a table's text, which a saved model finds and recognises again."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize

from jointgraph.arrays import Matrix, Vector
from jointgraph.errors import InputError
from jointgraph.features.encoders import loading, model_folder, sentence_embeddings
from jointgraph.features.ngrams import READ_CHARACTERS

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
    prompt: str | None = None
    revision: str | None = None
    """The commit of a model from the hub, so that a later upload changes nothing."""
    in_pieces: bool = False
    """Models up to format 3 cut a text at the encoder's window."""

    @classmethod
    def fit(
        cls, texts: Sequence[str], name: str, prompt: str | None, revision: str | None
    ) -> tuple[Self, Matrix]:
        if not Path(name).is_dir():
            with loading(name):
                revision = model_folder(name, revision).name
        elif revision is None:
            name = str(Path(name).absolute())
        else:
            raise InputError(f"{name} is a folder, which has no revisions. Leave the revision out.")
        features = _encoded(texts, name, prompt, revision, in_pieces=True)
        return cls(name, features[0], prompt, revision, in_pieces=True), features[1:]

    def transform(self, texts: Sequence[str]) -> Matrix:
        features = _encoded(texts, self.source, self.prompt, self.revision, self.in_pieces)
        probe = features[0]
        # The cosine, since rows computed in bfloat16 are only roughly of unit length.
        if probe.shape != self.probe.shape or cosine_similarity([probe], [self.probe]) < 0.999:
            raise InputError(
                f"{self.source} is not the encoder that the model was made with. "
                "Say where that one is with --encoder, or run `jointgraph label` again."
            )
        return features[1:]


def _encoded(
    texts: Sequence[str], name: str, prompt: str | None, revision: str | None, in_pieces: bool
) -> Matrix:
    """The first row is the probe's."""
    read = [text[:READ_CHARACTERS] for text in texts] if in_pieces else texts
    return sentence_embeddings([_PROBE, *read], name, prompt, revision, in_pieces=in_pieces)

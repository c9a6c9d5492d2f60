"""A tuned encoder: a folder that sentence-transformers loads, with one more file for its votes."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Self

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels, Mask, Matrix
from jointgraph.errors import InputError
from jointgraph.features.blocks.text import joined_text
from jointgraph.features.encoders import sentence_embeddings
from jointgraph.features.ngrams import READ_CHARACTERS
from jointgraph.files import read_arrays, write_arrays
from jointgraph.labeling.output.folder import VOTES
from jointgraph.methods.committee.prediction import interpolated
from jointgraph.stored_keys import from_stored, stored_as, to_stored
from jointgraph.tables.table import Table, name_key


@stored_as(
    "folder",
    "key",
    "basis",
    "columns",
    "embedding",
    "votes",
    "known",
    "evidence",
    "trained",
    "held_out",
)
@dataclass(frozen=True)
class TunedEncoder:
    folder: Path
    key: str
    """It stands for all that the training depended on."""
    basis: str
    """The same, but for the rows and their labels."""
    columns: Sequence[str]
    embedding: Matrix
    votes: Matrix
    """Those two are of the points of its graph."""
    known: Indices
    evidence: Matrix
    """The digests of all the table's texts, and their evidence for each class."""
    trained: Indices
    held_out: Matrix
    """The same of the labeled texts, from encoders that did not train on them."""

    @classmethod
    def open(cls, folder: Path) -> Self:
        arrays = read_arrays(folder / VOTES)
        fields = {k: v.tolist() if v.dtype.kind == "U" else v for k, v in arrays.items()}
        return from_stored(cls, fields | {"folder": folder})

    def write(self) -> None:
        write_arrays(
            self.folder / VOTES, {k: v for k, v in to_stored(self).items() if k != "folder"}
        )

    def copy(self, folder: Path) -> Path:
        self.require_unchanged()
        # Without the modes: safetensors writes a file that no other account can read.
        return shutil.copytree(self.folder, folder, copy_function=shutil.copyfile)

    def __deepcopy__(self, memo: object) -> Self:
        """A temporary folder lasts as long as this very object."""
        return self

    def __call__(self, table: Table) -> Matrix:
        """Return any rows' evidence for each class. An empty text gives none."""
        texts = texts_of(table, self.columns)
        return self._evidence_of(texts, digests(texts))

    def _evidence_of(self, texts: Sequence[str], keys: Indices) -> Matrix:
        evidence, is_known = _looked_up(keys, self.known, self.evidence)
        if new := [row for row in np.flatnonzero(~is_known).tolist() if texts[row]]:
            self.require_unchanged()
            points = sentence_embeddings([texts[row] for row in new], str(self.folder))
            evidence[new] = interpolated(self.embedding, self.votes, points)
        return evidence

    def unseen(self, table: Table, y: Labels, kin: Indices) -> Matrix:
        """Return the evidence of the fitted rows, where no label has vouched for itself.

        Rows with the same `kin` are near-copies or one group.
        """
        texts, labeled = texts_of(table, self.columns), y != UNLABELED
        keys = digests(texts)
        evidence = self._evidence_of(texts, keys)
        held_out, is_trained = _looked_up(keys, self.trained, self.held_out)
        # A label may be newer than the training, which saw its kin.
        evidence[labeled & np.isin(kin, kin[is_trained])] = 0
        return np.where((labeled & is_trained)[:, None], held_out, evidence)

    def require_unchanged(self) -> None:
        if key_in(self.folder) != self.key:
            raise InputError(
                f"The tuned encoder in {self.folder} has changed or gone. Load the model again, "
                "from a folder that it was saved to."
            )


def require_untrained(encoder: str, table: Table, columns: Sequence[str], y: Labels) -> None:
    """Refuse a tuned encoder as the frozen one, where it would grade labels that it has learned."""
    if key_in(Path(encoder)):
        tuned, names = TunedEncoder.open(Path(encoder)), {*map(name_key, table.columns)}
        then = tuned.columns if names.issuperset(map(name_key, tuned.columns)) else columns
        is_trained = [
            np.isin(digests(texts_of(table, each)), tuned.trained) for each in (columns, then)
        ]
        if count := np.sum(np.any(is_trained, axis=0) & (y != UNLABELED)):
            raise InputError(
                f"{encoder} was tuned on {count:,} of these labeled rows, so the accuracy would be "
                "overstated. Give --encoder the model that it was tuned from, with --tune."
            )


def key_in(folder: Path) -> str | None:
    """Return None if the folder holds no tuned encoder."""
    return str(read_arrays(folder / VOTES, ("key",))["key"]) if (folder / VOTES).is_file() else None


def texts_of(table: Table, columns: Sequence[str]) -> list[str]:
    return [text[:READ_CHARACTERS] for text in joined_text(table, columns)]


def digests(texts: Sequence[str]) -> Indices:
    hashes = (sha256(text.encode(errors="surrogatepass")).digest()[:8] for text in texts)
    return np.frombuffer(b"".join(hashes), "<i8")


def _looked_up(wanted: Indices, keys: Indices, values: Matrix) -> tuple[Matrix, Mask]:
    """Return zeros where there is no such key, and where there is one."""
    order = np.argsort(keys)
    places = order[np.minimum(np.searchsorted(keys, wanted, sorter=order), len(keys) - 1)]
    is_found = keys[places] == wanted
    return values[places] * is_found[:, None], is_found

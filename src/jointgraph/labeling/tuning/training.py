"""Train the encoder without each fold of the labels, and then on all of them."""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels, Matrix
from jointgraph.features.encoders import located
from jointgraph.features.table_features import TableFeaturizer
from jointgraph.features.text import Encoder
from jointgraph.files import read_arrays, write_arrays
from jointgraph.joint.alternation import Round
from jointgraph.joint.pseudo_labels import as_probabilities
from jointgraph.labeling.tuning.tuned import TunedEncoder, digests, texts_of
from jointgraph.methods.committee.asking import as_evidence, present_classes
from jointgraph.methods.committee.held_out import HeldOut
from jointgraph.methods.committee.prediction import interpolated
from jointgraph.methods.committee.preparing import working_sample
from jointgraph.methods.inputs import DEGREE
from jointgraph.tables.labels import LabeledTable

if TYPE_CHECKING:
    from jointgraph.features.trainable import TrainableEncoder

log = logging.getLogger(__name__)

FOLDS = 3
FOLD_SHARE = 0.5
"""Of the usual sample, for a fold's graph, since each training encodes its sample again."""


@dataclass(frozen=True)
class Training:
    """The arrays have an entry for each of the table's distinct texts."""

    encoder: Encoder
    columns: Sequence[str]
    classes: Sequence[str]
    seed: int
    texts: list[str]
    y: Labels
    folds: Indices
    """-1 without a label. `FOLDS` marks labels that are not trained on, and get no evidence."""

    @classmethod
    def of(cls, frozen: TableFeaturizer, data: LabeledTable, held_out: HeldOut, seed: int) -> Self:
        """The folds join the frozen fit's, which keep near-copies and groups together."""
        encoder, columns = frozen.texts[0].embedder, frozen.text_columns
        assert isinstance(encoder, Encoder)
        of_rows = texts_of(data.table, columns)
        places = {text: place for place, text in enumerate(sorted({*of_rows} - {""}))}
        y, folds = np.full((2, len(places)), UNLABELED)
        for row, label, fold in zip(
            held_out.rows, held_out.labels, held_out.folds % FOLDS, strict=True
        ):
            if (place := places.get(of_rows[row])) is not None:
                # A repeated text is held out once, unless that would part it from its group.
                fold = fold if folds[place] < 0 or held_out.n_groups else folds[place]
                agrees = folds[place] < 0 or (y[place], folds[place]) == (label, fold)
                y[place], folds[place] = (label, fold) if agrees else (UNLABELED, FOLDS)
        return cls(encoder, columns, data.classes, seed, [*places], y, folds)

    @property
    def is_possible(self) -> bool:
        return all(_teaches(y) for y in self._without_each_fold())

    @cached_property
    def basis(self) -> str:
        _, state = located(self.encoder.source, self.encoder.revision)
        return _digest(state, self.encoder.prompt, self.columns, self.classes)

    @cached_property
    def key(self) -> str:
        return _digest(self.basis, self.seed, self.texts, self.y.tolist(), self.folds.tolist())

    def run(self, work: Path) -> Path:
        """Return a tuned encoder's folder in `work`. Finished folds survive an interruption."""
        from jointgraph.features.trainable import TrainableEncoder  # torch is slow to import

        encoder = TrainableEncoder(self.encoder.source, self.encoder.revision, self.encoder.prompt)
        held_out = np.zeros((len(self.texts), len(self.classes)), np.float32)
        sample = self._sample(FOLD_SHARE)
        for fold, y in enumerate(self._without_each_fold()):
            if not (file := work / f"{self.key}-{fold}.npz").exists():
                log.info(
                    "Tuning the encoder, %d of %d: without a fold of the labels",
                    fold + 1,
                    FOLDS + 1,
                )
                votes = self._trained(encoder, y, sample)[1][self.folds[sample] == fold]
                write_arrays(file, {"votes": votes})
            held_out[self.folds == fold] = read_arrays(file)["votes"]
        log.info("Tuning the encoder, %d of %d: with all the labels", FOLDS + 1, FOLDS + 1)
        last, votes = self._trained(encoder, self.y, sample := self._sample(1))
        evidence = np.empty_like(held_out)
        evidence[sample] = votes
        if len(others := np.setdiff1d(np.arange(len(self.texts)), sample)):
            points = encoder.embed(last.theta, [self.texts[place] for place in others])
            evidence[others] = interpolated(last.embedding, votes, points)
        known, labeled = digests(self.texts), self.folds >= 0
        named = self.key, self.basis, self.columns
        with TemporaryDirectory(dir=work) as scratch:
            encoder.save(last.theta, folder := Path(scratch, "encoder"))
            of_labels = known[labeled], held_out[labeled]
            TunedEncoder(folder, *named, last.embedding, votes, known, evidence, *of_labels).write()
            for file in work.glob("*.npz"):
                file.unlink()
            return folder.replace(work / self.key)

    def _sample(self, share: float) -> Indices:
        rng = np.random.RandomState(self.seed)
        return working_sample(self.y, np.full_like(self.y, UNLABELED), rng, share)

    def _without_each_fold(self) -> list[Labels]:
        return [np.where(self.folds == fold, UNLABELED, self.y) for fold in range(FOLDS)]

    def _trained(
        self, encoder: "TrainableEncoder", y: Labels, sample: Indices
    ) -> tuple[Round, Matrix]:
        """Return the first round of `joint-encoder`, and its evidence for the sample."""
        from jointgraph.joint.encoder import EncoderProblem

        present, y = present_classes(y[sample])
        texts = [self.texts[place] for place in sample]
        problem = EncoderProblem(encoder, texts, y, DEGREE, seed=self.seed)
        first = problem.first_round(encoder.start)
        votes = np.zeros((len(y), len(self.classes)), np.float32)
        votes[:, present] = as_evidence(as_probabilities(problem.scores(first)))
        return first, votes


def _teaches(y: Labels) -> bool:
    """It takes two labels that agree, and a third that does not."""
    counts = np.bincount(y[y != UNLABELED], minlength=1)
    return bool(counts.max() > 1 and np.count_nonzero(counts) > 1)


def _digest(*parts: Any) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()[:32]

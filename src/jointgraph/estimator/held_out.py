"""What cross-validation predicted for labeled rows while their labels were hidden."""

from dataclasses import dataclass

import numpy as np

from jointgraph.arrays import Indices, Labels, Matrix


@dataclass(frozen=True)
class HeldOut:
    rows: Indices
    """Positions in X, in order."""
    folds: Indices
    labels: Labels
    """The rows' own labels, as positions in `classes_`."""
    probabilities: Matrix
    """Rows × classes."""

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.probabilities.argmax(axis=1) == self.labels))

    @property
    def balanced_accuracy(self) -> float:
        """The mean of the classes' recalls."""
        right = self.probabilities.argmax(axis=1) == self.labels
        return float(np.mean([right[self.labels == c].mean() for c in np.unique(self.labels)]))

    def __repr__(self) -> str:
        return (
            f"HeldOut({len(self.rows)} rows, accuracy={self.accuracy:.3f}, "
            f"balanced_accuracy={self.balanced_accuracy:.3f})"
        )

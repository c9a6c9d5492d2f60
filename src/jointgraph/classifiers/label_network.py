"""A narrow residual network that reads some labels as input, and learns to predict the others.

    h ← h + max(0, h U + S h V + b)

S is the normalised graph. The network is small enough for NumPy, so a fit need not load torch.
"""

import numpy as np
from scipy.special import softmax

from jointgraph.arrays import UNLABELED, Graph, Indices, Labels, Matrix
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.inputs import one_hot
from jointgraph.graphs.product import product

# These were chosen on validation labels of Minesweeper, Tolokers, Squirrel and Chameleon.
WIDTH, DEPTH, EPOCHS, WARM_UP = 16, 8, 200, 10
LEARNING_RATE, WEIGHT_DECAY = 0.04, 0.2
HIDDEN = 0.2
"""The share of the labels that each epoch hides from the input, and predicts."""


def label_network(graph: Graph, X: Matrix, y: Labels, seed: int) -> Matrix:
    """Return the probabilities, with every label in the input. A labeled row sees its own."""
    rng, Y, labeled = np.random.default_rng(seed), one_hot(y), np.flatnonzero(y != UNLABELED)
    scaled = (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-6)
    inputs = np.hstack([Y, scaled, np.ones((len(y), 1))], dtype=np.float32)
    network = Network(normalised(graph).astype(np.float32), inputs.shape[1], Y.shape[1], rng)
    mean, square = np.zeros((2, len(network.weights)), np.float32)
    for epoch in range(1, EPOCHS + 1):
        hidden = rng.choice(labeled, int(np.ceil(HIDDEN * len(labeled))), replace=False)
        shown = inputs.copy()
        shown[hidden, y[hidden]] = 0
        gradient = network.gradient(shown, hidden, y[hidden])
        # AdamW, at a rate that rises, holds, and falls through the second half.
        rate = LEARNING_RATE * min(epoch / WARM_UP, 1, 2 * (1 - epoch / EPOCHS))
        mean += 0.1 * (gradient - mean)
        square += 0.001 * (gradient**2 - square)
        step = mean / (1 - 0.9**epoch) / (np.sqrt(square / (1 - 0.999**epoch)) + 1e-8)
        network.weights -= rate * (step + WEIGHT_DECAY * network.weights)
    return softmax(network.logits(network.states(inputs)[-1]), axis=1)


class Network:
    def __init__(self, S: Graph, n_inputs: int, n_classes: int, rng: np.random.Generator) -> None:
        self.S = S
        shapes = [(n_inputs, WIDTH), *[(WIDTH, WIDTH), (WIDTH, WIDTH), (1, WIDTH)] * DEPTH]
        shapes += [(WIDTH, n_classes), (1, n_classes)]
        drawn = [rng.uniform(-1, 1, shape) * (shape[0] > 1) / shape[0] ** 0.5 for shape in shapes]
        self.weights = np.concatenate(drawn, axis=None, dtype=S.dtype)
        """All in one vector, of which the parts below are views."""
        pieces = np.split(self.weights, np.cumsum([each.size for each in drawn])[:-1])
        self.first, *inner, self.last, self.offsets = map(np.reshape, pieces, shapes)
        self.layers = list(zip(inner[::3], inner[1::3], inner[2::3], strict=True))

    def states(self, inputs: Matrix) -> list[Matrix]:
        """Return h before each layer, and after the last."""
        states = [inputs @ self.first]
        for U, V, b in self.layers:
            h = states[-1]
            states.append(h + np.maximum(h @ U + product(self.S, h @ V) + b, 0))
        return states

    def logits(self, h: Matrix) -> Matrix:
        return h @ self.last + self.offsets

    def gradient(self, inputs: Matrix, rows: Indices, labels: Labels) -> Matrix:
        """Return that of the mean log loss of these rows, in the order of `weights`."""
        states = self.states(inputs)
        after = states.pop()
        residuals = softmax(self.logits(after[rows]), axis=1)
        residuals[np.arange(len(rows)), labels] -= 1
        residuals /= len(rows)
        parts, by_h = [after[rows].T @ residuals, residuals.sum(axis=0)], np.zeros_like(after)
        by_h[rows] = residuals @ self.last.T
        for (U, V, _), h in zip(self.layers[::-1], states[::-1], strict=True):
            own = by_h * (after > h)
            passed = product(self.S, own)  # S is symmetric
            parts = [h.T @ own, h.T @ passed, np.einsum("nw->w", own), *parts]
            by_h += own @ U.T + passed @ V.T
            after = h
        return np.concatenate([inputs.T @ by_h, *parts], axis=None)

"""The default: a committee of the joint methods and of plain ones, weighed on held-out labels."""

import numpy as np

from jointgraph.arrays import UNLABELED, Labels, Matrix
from jointgraph.classifiers.labels import class_weights
from jointgraph.errors import InputError
from jointgraph.methods import experts
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.committee.fitting import fit_committee
from jointgraph.methods.inputs import Inputs

EXPERTS = experts.EXPERTS["auto"]


def auto(
    X: Matrix, y: Labels, seed: int, validation: Labels | None = None, without: str | None = None
) -> Candidate:
    """Do as `JointGraphClassifier(random_state=seed)`. `validation` only weighs the experts.

    `without` names an expert to leave out, for the ablation.
    """
    asked = {expert.name: expert for expert in EXPERTS}
    if without is not None and not asked.pop(without, None):
        raise InputError(f"There is no expert {without!r}. Choose from: {', '.join(asked)}.")
    counts = np.bincount(y[y != UNLABELED]).astype(float)
    counts[counts == 0] = counts.max()  # a class that no expert sees is not to be lifted
    weights = class_weights("auto", np.arange(len(counts)), counts)
    if validation is not None:
        validation = np.where(validation < len(counts), validation, UNLABELED)
    inputs, rng = Inputs(X, y, validation), np.random.RandomState(seed)
    fit = fit_committee(inputs, [*asked.values()], weights, rng)
    trace = {f"weight: {name}": share for name, share in fit.settings["weights"].items()}
    if fit.held_out:
        trace["held_out_error"] = 1 - fit.held_out.accuracy
    projection = fit.predictor.in_input_units(X.shape[1])
    return Candidate(fit.graph, fit.embedding, fit.probabilities, trace, projection=projection)

"""The default: a committee of the joint methods and of plain ones, weighed on held-out labels."""

import numpy as np

from jointgraph.arrays import UNLABELED, Labels, Matrix
from jointgraph.classifiers.labels import class_weights
from jointgraph.methods.candidate import Candidate, Expert
from jointgraph.methods.committee.fitting import fit_committee
from jointgraph.methods.joint import JOINT
from jointgraph.methods.joint_feedback import FEEDBACK
from jointgraph.methods.joint_plus import SELF_TRAINING
from jointgraph.methods.views import NEIGHBORHOOD, view_graph, view_ridge

_SIGNAL, _SPHERED, _ANGLES = ({"view": view} for view in ("signal", "sphered", "angles"))
EXPERTS = [
    FEEDBACK,
    SELF_TRAINING,
    JOINT,
    NEIGHBORHOOD,
    Expert("graph of the main directions", view_graph, _SIGNAL, trust=3, trade_off=0.99),
    Expert("linear model of the main directions", view_ridge, _SIGNAL, trust=0.7),
    Expert("linear model of all directions", view_ridge, _SPHERED | {"penalty": 0.3}, trust=0.02),
    Expert("linear model of smoothed rows", view_ridge, _ANGLES | {"reach": 0.8}, trust=0.5),
]


def auto(X: Matrix, y: Labels, seed: int, validation: Labels | None = None) -> Candidate:
    """Do as `JointGraphClassifier(random_state=seed)`. `validation` only weighs the experts."""
    counts = np.bincount(y[y != UNLABELED]).astype(float)
    counts[counts == 0] = counts.max()  # a class that no expert sees is not to be lifted
    weights = class_weights("auto", np.arange(len(counts)), counts)
    if validation is not None:
        validation = np.where(validation < len(counts), validation, UNLABELED)
    fit = fit_committee(X, y, EXPERTS, weights, np.random.RandomState(seed), validation=validation)
    trace = {f"weight: {name}": share for name, share in fit.settings["weights"].items()}
    if fit.held_out:
        trace["held_out_error"] = 1 - fit.held_out.accuracy
    projection = fit.predictor.in_input_units(X.shape[1])
    return Candidate(fit.graph, fit.embedding, fit.probabilities, trace, projection=projection)

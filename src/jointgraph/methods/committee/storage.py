"""A predictor as plain arrays, which are checked when they are read."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from jointgraph.classifiers.forest import Forest
from jointgraph.features.preparation import Preparation, Reduction
from jointgraph.joint.projection import Projection
from jointgraph.joint.refinement import Belief
from jointgraph.methods.committee.placing import Neighborhoods, NodePredictor
from jointgraph.methods.committee.prediction import Predictor
from jointgraph.methods.committee.trend import LinearModel, WithTrees
from jointgraph.stored_keys import pack_fields, to_stored, unpack_fields

_SHAPES = {
    "centre": ("width",),
    "scale": ("width",),
    "theta": ("k", "width"),
    "offset": ("k",),
    "embedding": ("points", "k"),
    "spread": ("points", "classes"),
    "linear_weights": ("classes", "width"),
    "linear_intercepts": ("classes",),
    "floor": ("classes",),
    "offsets": ("classes",),
    "powers": ("opinions",),
}
_REDUCTION_SHAPES = {"reduction_columns": ("columns",), "reduction_basis": ("width", "columns")}
_FOREST_SHAPES = {
    "forest/roots": ("trees",),
    "forest/children": ("tree nodes", "two"),
    "forest/columns": ("tree nodes",),
    "forest/thresholds": ("tree nodes",),
    "forest/shares": ("leaves", "classes"),
    "forest_power": (),
}
_PROJECTION_SHAPES = {"projection/theta": ("k", "width"), "projection/offset": ("k",)}
_NODE_SHAPES = {
    "nodes/embedding": ("nodes", "k"),
    "nodes/probabilities": ("nodes", "classes"),
    "nodes/traits": ("nodes", "traits"),
    "nodes/scales": ("three",),
    "linked/weights": ("classes", "linked"),
    "linked/intercepts": ("classes",),
    "alone/weights": ("classes", "alone"),
    "alone/intercepts": ("classes",),
}


def packed(predictor: Predictor | NodePredictor) -> dict[str, np.ndarray]:
    arrays = (
        _of_nodes(predictor) if isinstance(predictor, NodePredictor) else _of_features(predictor)
    )
    return {name: np.asarray(value) for name, value in arrays.items()}


def unpacked(
    arrays: Mapping[str, np.ndarray], n_classes: int, n_features: int
) -> Predictor | NodePredictor:
    read = _node_predictor if "nodes/embedding" in arrays else _predictor
    return read(_from_format_1(arrays) if "prior" in arrays else arrays, n_classes, n_features)


def _of_features(predictor: Predictor) -> dict[str, Any]:
    preparation, reduction = predictor.preparation, predictor.preparation.reduction
    arrays = {
        "centre": preparation.centre,
        "scale": preparation.scale,
        **to_stored(predictor.projection),
        "embedding": predictor.embedding,
        "spread": predictor.spread,
        "linear_weights": predictor.linear.weights,
        "linear_intercepts": predictor.linear.intercepts,
        "powers": predictor.powers,
        "floor": predictor.floor,
        "offsets": predictor.offsets,
    }
    if reduction:
        arrays["reduction_columns"] = reduction.columns
        arrays["reduction_basis"] = reduction.basis
        arrays["reduction_keeps_length"] = reduction.keeps_length
    if isinstance(trend := predictor.linear, WithTrees):
        arrays |= pack_fields("forest", trend.forest) | {"forest_power": trend.power}
    return arrays


def _of_nodes(predictor: NodePredictor) -> dict[str, Any]:
    around, belief = predictor.neighborhoods, predictor.neighborhoods.belief
    arrays = {
        "nodes/embedding": belief.embedding,
        "nodes/probabilities": around.probabilities,
        "nodes/traits": around.traits,
        "nodes/scales": np.array([belief.chance, belief.width, around.unit]),
    }
    arrays |= pack_fields("projection", predictor.projection)
    arrays |= pack_fields("linked", predictor.linked) | pack_fields("alone", predictor.alone)
    return _of_features(predictor.features) | arrays if predictor.features else arrays


def _from_format_1(arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Its blend was p ∝ weight · π · (0.99 G/π + 0.01)^a · (0.99 P/π + 0.01)^b."""
    prior, powers = arrays["prior"], arrays["powers"]
    offsets = np.log(arrays["class_weights"]) + (1 - powers.sum()) * np.log(prior)
    return {**arrays, "floor": prior / 99, "offsets": offsets}


def _predictor(arrays: Mapping[str, np.ndarray], n_classes: int, n_features: int) -> Predictor:
    sizes, reduction = {"classes": n_classes, "opinions": 2}, None
    if "reduction_basis" in arrays:
        check_shapes(arrays, _REDUCTION_SHAPES, sizes)
        keeps_length = bool(arrays["reduction_keeps_length"])
        reduction = Reduction(arrays["reduction_columns"], arrays["reduction_basis"], keeps_length)
    else:
        sizes["width"] = n_features
    check_shapes(arrays, _SHAPES, sizes)
    if min(arrays["scale"].min(), arrays["floor"].min()) <= 0 or arrays["spread"].min() < 0:
        raise ValueError("a scale or a probability is out of range")
    if reduction and not np.isin(reduction.columns, np.arange(n_features)).all():
        raise ValueError(f"reduction_columns are not among the {n_features:,} columns")
    return Predictor(
        Preparation(reduction, arrays["centre"], arrays["scale"]),
        Projection(arrays["theta"], arrays["offset"], bool(int(arrays["unit_length"]))),
        arrays["embedding"],
        arrays["spread"],
        _trend(arrays, sizes),
        *(arrays[name] for name in ("powers", "floor", "offsets")),
    )


def _trend(arrays: Mapping[str, np.ndarray], sizes: dict[str, int]) -> LinearModel:
    linear = arrays["linear_weights"], arrays["linear_intercepts"]
    if not any(name in arrays for name in _FOREST_SHAPES):
        return LinearModel(*linear)
    check_shapes(arrays, _FOREST_SHAPES, sizes | {"two": 2})
    forest = unpack_fields("forest", arrays, Forest)
    if not forest.is_sound(sizes["width"]):
        raise ValueError("a path through its trees leads nowhere")
    return WithTrees(*linear, forest, float(arrays["forest_power"]))


def _node_predictor(
    arrays: Mapping[str, np.ndarray], n_classes: int, n_features: int
) -> NodePredictor:
    sizes, features, projection = {"classes": n_classes, "three": 3}, None, None
    if "projection/theta" in arrays:
        features = _predictor(arrays, n_classes, n_features)
        sizes["width"] = len(features.preparation.centre)
        check_shapes(arrays, _PROJECTION_SHAPES, sizes)
        theta, offset = (arrays[name] for name in _PROJECTION_SHAPES)
        projection = Projection(theta, offset, bool(int(arrays["projection/unit_length"])))
    check_shapes(arrays, _NODE_SHAPES, sizes)
    chance, width, unit = arrays["nodes/scales"].tolist()
    if min(width, unit) <= 0 or arrays["nodes/probabilities"].min() < 0:
        raise ValueError("a scale or a probability is out of range")
    belief = Belief(arrays["nodes/embedding"], chance, width)
    models = (unpack_fields(name, arrays, LinearModel) for name in ("linked", "alone"))
    around = Neighborhoods(belief, arrays["nodes/probabilities"], arrays["nodes/traits"], unit)
    point = belief.embedding[:1] if features else None
    unlinked = around(point, sparse.csr_array((1, sizes["nodes"])))
    own = sizes["classes"] + sizes["k"] if features else 0
    check_shapes(arrays, _NODE_SHAPES, sizes | {"alone": own, "linked": own + unlinked.shape[1]})
    return NodePredictor(features, projection, around, *models)


def check_shapes(
    arrays: Mapping[str, np.ndarray], shapes: Mapping[str, tuple[str, ...]], sizes: dict[str, int]
) -> None:
    """Require finite arrays whose axes of the same name have the same size."""
    for name, axes in shapes.items():
        array = arrays[name]
        expected = tuple(map(sizes.setdefault, axes, array.shape))
        if array.ndim != len(axes) or array.shape != expected:
            raise ValueError(f"{name} has the shape {array.shape}, which does not fit the rest")
        if not np.isfinite(array).all():
            raise ValueError(f"{name} holds NaN or infinity")

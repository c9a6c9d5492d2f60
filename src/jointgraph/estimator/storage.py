"""A fitted model as plain arrays, for `jointgraph.files.write_arrays`. Nothing is pickled.

What is stored is what `predict`, `predict_proba` and `transform` need. The results for the
fitted rows, such as `transduction_` and `graph_`, are not.
"""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from jointgraph.classifiers.forest import Forest
from jointgraph.errors import InputError
from jointgraph.estimator.categories import width
from jointgraph.estimator.classifier import JointGraphClassifier
from jointgraph.estimator.hints import Hinted
from jointgraph.features.preparation import Preparation, Reduction
from jointgraph.joint.projection import Projection
from jointgraph.joint.refinement import Belief
from jointgraph.methods.committee.placing import Neighborhoods, NodePredictor
from jointgraph.methods.committee.prediction import Predictor
from jointgraph.methods.committee.trend import LinearModel, WithTrees
from jointgraph.methods.tags.vote import TagVote
from jointgraph.stored_keys import pack_fields, to_stored, unpack_fields

VERSION = 4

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


def to_arrays(model: JointGraphClassifier) -> dict[str, np.ndarray]:
    check_is_fitted(model)
    parameters = model.get_params()
    if isinstance(model.class_weight, Mapping):  # JSON would turn its keys into strings
        parameters["class_weight"] = list(model.class_weight.items())
    header = {
        "parameters": parameters,
        "settings": model.settings_,
        "n_iter": model.n_iter_,
        "n_features": model.n_features_in_,
        "feature_names": getattr(model, "feature_names_in_", None),
        "object_classes": model.classes_ if model.classes_.dtype == object else None,
        "categories": [*model._categories.items()],
        "row_names": model._row_names,
        "tag_type": np.dtype(model._tag_type).name,
    }
    hinted = pack_fields("hints", model._hinted and model._hinted.to_arrays())
    tags = pack_fields("tags", model._tags and model._tags.to_arrays())
    pack = _of_nodes if isinstance(model._predictor, NodePredictor) else _of_features
    arrays = {
        "version": VERSION,
        "header": json.dumps(header, default=_plain),
        "classes": model.classes_.astype(str) if model.classes_.dtype == object else model.classes_,
    }
    return {
        name: np.asarray(value)
        for name, value in (arrays | pack(model._predictor) | hinted | tags).items()
    }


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


def from_arrays(arrays: Mapping[str, np.ndarray]) -> JointGraphClassifier:
    """Rebuild the model that `to_arrays` described. Other keys are ignored."""
    if "manifest" in arrays and "version" not in arrays:
        raise InputError(
            "These arrays are a model of `jointgraph label`, which includes its featuriser. Open "
            "its folder with jointgraph.load, or use `jointgraph predict`."
        )
    name = getattr(arrays, "path", "The saved model")
    try:
        version = int(arrays["version"])
        if version <= VERSION:
            return _model(_from_format_1(arrays) if version == 1 else arrays)
    except KeyError as error:
        raise InputError(f"{name} lacks {error}. Fit and save it again.") from error
    except (TypeError, ValueError, IndexError) as error:
        raise InputError(f"{name} is damaged: {error}. Fit and save it again.") from error
    raise InputError(
        f"{name} has format {version}, and this jointgraph reads up to {VERSION}. "
        "Upgrade jointgraph."
    )


def _from_format_1(arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Its blend was p ∝ weight · π · (0.99 G/π + 0.01)^a · (0.99 P/π + 0.01)^b."""
    prior, powers = arrays["prior"], arrays["powers"]
    offsets = np.log(arrays["class_weights"]) + (1 - powers.sum()) * np.log(prior)
    return {**arrays, "floor": prior / 99, "offsets": offsets}


def _model(arrays: Mapping[str, np.ndarray]) -> JointGraphClassifier:
    header = json.loads(str(arrays["header"]))
    parameters = header["parameters"]
    if isinstance(parameters["class_weight"], list):
        parameters["class_weight"] = dict(parameters["class_weight"])
    model = JointGraphClassifier(**parameters)
    model._categories = dict(header.get("categories", []))
    model._row_names = header.get("row_names")
    model.classes_ = taught = arrays["classes"]
    if hinted := unpack_fields("hints", arrays):
        model._hinted = Hinted.from_arrays(hinted)
        taught = taught[model._hinted.taught]
    n_features = width(header["n_features"], model._categories)
    if tags := unpack_fields("tags", arrays):
        model._tags, model._tag_type = TagVote.from_arrays(tags), np.dtype(header["tag_type"])
        taught = model._tags.shares
        tried = model._tags(np.zeros((1, n_features)), None, np.zeros((1, len(taught))))
        _check({"tags": tried[0]}, {"tags": ("tags",)}, {"tags": len(model.classes_)})
    read = _node_predictor if "nodes/embedding" in arrays else _predictor
    model._predictor = read({**arrays, "classes": taught}, n_features)
    if header["object_classes"] is not None:
        model.classes_ = np.array(header["object_classes"], dtype=object)
    model.settings_, model.n_iter_ = header["settings"], header["n_iter"]
    model.n_features_in_ = header["n_features"]
    if header["feature_names"] is not None:
        model.feature_names_in_ = np.array(header["feature_names"], dtype=object)
    return model


def _predictor(arrays: Mapping[str, np.ndarray], n_features: int) -> Predictor:
    sizes, reduction = {"classes": len(arrays["classes"]), "opinions": 2}, None
    if "reduction_basis" in arrays:
        _check(arrays, _REDUCTION_SHAPES, sizes)
        keeps_length = bool(arrays["reduction_keeps_length"])
        reduction = Reduction(arrays["reduction_columns"], arrays["reduction_basis"], keeps_length)
    else:
        sizes["width"] = n_features
    _check(arrays, _SHAPES, sizes)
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
    _check(arrays, _FOREST_SHAPES, sizes | {"two": 2})
    forest = unpack_fields("forest", arrays, Forest)
    if not forest.is_sound(sizes["width"]):
        raise ValueError("a path through its trees leads nowhere")
    return WithTrees(*linear, forest, float(arrays["forest_power"]))


def _node_predictor(arrays: Mapping[str, np.ndarray], n_features: int) -> NodePredictor:
    sizes, features, projection = {"classes": len(arrays["classes"]), "three": 3}, None, None
    if "projection/theta" in arrays:
        features = _predictor(arrays, n_features)
        sizes["width"] = len(features.preparation.centre)
        _check(arrays, _PROJECTION_SHAPES, sizes)
        theta, offset = (arrays[name] for name in _PROJECTION_SHAPES)
        projection = Projection(theta, offset, bool(int(arrays["projection/unit_length"])))
    _check(arrays, _NODE_SHAPES, sizes)
    chance, width, unit = arrays["nodes/scales"].tolist()
    if min(width, unit) <= 0 or arrays["nodes/probabilities"].min() < 0:
        raise ValueError("a scale or a probability is out of range")
    belief = Belief(arrays["nodes/embedding"], chance, width)
    models = (unpack_fields(name, arrays, LinearModel) for name in ("linked", "alone"))
    around = Neighborhoods(belief, arrays["nodes/probabilities"], arrays["nodes/traits"], unit)
    point = belief.embedding[:1] if features else None
    unlinked = around(point, sparse.csr_array((1, sizes["nodes"])))
    own = sizes["classes"] + sizes["k"] if features else 0
    _check(arrays, _NODE_SHAPES, sizes | {"alone": own, "linked": own + unlinked.shape[1]})
    return NodePredictor(features, projection, around, *models)


def _check(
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


def _plain(value: Any) -> Any:
    """Return NumPy values as Python's, and None for the rest: a random generator, pandas' NA."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else None

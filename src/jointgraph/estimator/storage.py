"""A fitted model as plain arrays, for `jointgraph.files.write_arrays`. Nothing is pickled.

What is stored is what `predict`, `predict_proba` and `transform` need. The results for the
fitted rows, such as `transduction_` and `graph_`, are not.
"""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from jointgraph.errors import InputError
from jointgraph.estimator.categories import width
from jointgraph.estimator.classifier import JointGraphClassifier
from jointgraph.estimator.hints import Hinted
from jointgraph.methods.committee.storage import check_shapes, packed, unpacked
from jointgraph.methods.tags.vote import TagVote
from jointgraph.stored_keys import pack_fields, unpack_fields

VERSION = 4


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
    arrays = {
        "version": VERSION,
        "header": json.dumps(header, default=_plain),
        "classes": model.classes_.astype(str) if model.classes_.dtype == object else model.classes_,
    }
    return {
        name: np.asarray(value)
        for name, value in (arrays | packed(model._predictor) | hinted | tags).items()
    }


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
            return _model(arrays)
    except KeyError as error:
        raise InputError(f"{name} lacks {error}. Fit and save it again.") from error
    except (TypeError, ValueError, IndexError) as error:
        raise InputError(f"{name} is damaged: {error}. Fit and save it again.") from error
    raise InputError(
        f"{name} has format {version}, and this jointgraph reads up to {VERSION}. "
        "Upgrade jointgraph."
    )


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
        check_shapes({"tags": tried[0]}, {"tags": ("tags",)}, {"tags": len(model.classes_)})
    model._predictor = unpacked(arrays, len(taught), n_features)
    if header["object_classes"] is not None:
        model.classes_ = np.array(header["object_classes"], dtype=object)
    model.settings_, model.n_iter_ = header["settings"], header["n_iter"]
    model.n_features_in_ = header["n_features"]
    if header["feature_names"] is not None:
        model.feature_names_in_ = np.array(header["feature_names"], dtype=object)
    return model


def _plain(value: Any) -> Any:
    """Return NumPy values as Python's, and None for the rest: a random generator, pandas' NA."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else None

"""Save a model as one .npz file: arrays, and a JSON manifest for the rest. No pickle."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from jointgraph import __version__
from jointgraph.errors import InputError
from jointgraph.estimator.linear import LinearModel
from jointgraph.estimator.storage import from_arrays, to_arrays
from jointgraph.features.ngrams import Ngrams
from jointgraph.features.table_features import TableFeaturizer
from jointgraph.features.tabular import Scaling
from jointgraph.features.text import Encoder, WordVectors
from jointgraph.features.tfidf import Tfidf
from jointgraph.files import write_arrays
from jointgraph.labeling.calibration import Confidence
from jointgraph.labeling.model import Blend, Model

FORMAT = 1

_TEXT_KINDS: dict[str, Any] = {
    "ngrams": Ngrams,
    "tfidf": Tfidf,
    "vectors": WordVectors,
    "encoder": Encoder,
}


def save_model(path: Path, model: Model, predictions_digest: str) -> None:
    """`predictions_digest` lets a later run tell whether the user has edited the predictions."""
    featurizer = model.featurizer
    parts = {
        "text": vars(featurizer.text) if featurizer.text else {},
        "logistic": vars(model.logistic) if model.logistic else {},
        "graph": to_arrays(model.graph) if model.graph is not None else {},
    }
    fields = {f"{part}/{key}": value for part in parts for key, value in parts[part].items()}
    arrays = {key: value for key, value in fields.items() if isinstance(value, np.ndarray)}
    manifest = {
        "format": FORMAT,
        "written_by": __version__,
        "predictions_sha256": predictions_digest,
        "classes": model.classes,
        "powers": model.blend.powers,
        "confidence": asdict(model.confidence),
        "featurizer": asdict(replace(featurizer, text=None)),
        "text_kind": {kind: name for name, kind in _TEXT_KINDS.items()}.get(type(featurizer.text)),
        "fields": {key: value for key, value in fields.items() if key not in arrays},
    }
    encoded = np.frombuffer(json.dumps(manifest).encode(), dtype=np.uint8)
    write_arrays(path, {"manifest": encoded, **arrays})


def load_model(path: Path) -> Model:
    with _opened(path) as (manifest, arrays):
        fields = manifest["fields"] | dict(arrays)

        def part(name: str) -> dict[str, Any]:
            prefix = f"{name}/"
            return {k.removeprefix(prefix): v for k, v in fields.items() if k.startswith(prefix)}

        stored, kind = manifest["featurizer"], manifest["text_kind"]
        stored["text"] = _TEXT_KINDS[kind](**part("text")) if kind else None
        stored["scalings"] = {name: Scaling(**s) for name, s in stored["scalings"].items()}
        powers = manifest["powers"]
        return Model(
            manifest["classes"],
            TableFeaturizer(**stored),
            from_arrays(part("graph")) if "graph" in powers else None,
            LinearModel(**part("logistic")) if "logistic" in powers else None,
            Blend(powers),
            Confidence(**manifest["confidence"]),
        )


def stored_predictions_digest(path: Path) -> str | None:
    try:
        with _opened(path) as (manifest, _):
            return manifest["predictions_sha256"]
    except InputError:
        return None


@contextmanager
def _opened(path: Path) -> Iterator[tuple[dict[str, Any], Any]]:
    if not path.is_file():
        raise InputError(f"There is no {path}. Give the --out folder of `jointgraph label`.")
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            manifest = json.loads(arrays["manifest"].tobytes())
            if manifest["format"] > FORMAT:
                raise InputError(
                    f"{path} has format {manifest['format']}, and this jointgraph reads up to "
                    f"{FORMAT}. Upgrade to {manifest['written_by']} or later."
                )
            yield manifest, arrays
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(
            f"{path} is cut off, damaged or not a jointgraph model. Run `jointgraph label` again."
        ) from None

"""Save a model as one .npz file: arrays, and a JSON manifest for the rest. No pickle."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from jointgraph import __version__
from jointgraph.errors import InputError
from jointgraph.estimator.storage import from_arrays, to_arrays
from jointgraph.features.ngrams import Ngrams
from jointgraph.features.table_features import TableFeaturizer
from jointgraph.features.tabular import Scaling
from jointgraph.features.text import Encoder, WordVectors
from jointgraph.features.tfidf import Tfidf
from jointgraph.files import write_arrays
from jointgraph.labeling.class_names import NameModel
from jointgraph.labeling.familiarity import Familiarity, Vocabulary
from jointgraph.labeling.folder import MODEL, PREDICTIONS, SUMMARY
from jointgraph.labeling.format_1 import Format1
from jointgraph.labeling.labeler import Labeler
from jointgraph.labeling.landmarks import Landmarks
from jointgraph.labeling.model import Model
from jointgraph.methods.committee.prediction import LinearModel
from jointgraph.tables.table import shorten

FORMAT = 2

_TEXT_KINDS: dict[str, Any] = {
    "ngrams": Ngrams,
    "tfidf": Tfidf,
    "vectors": WordVectors,
    "encoder": Encoder,
}
_DIGEST_KEYS = {PREDICTIONS: "predictions_sha256", SUMMARY: "summary_sha256"}


def save_model(path: Path, model: Model, digests: dict[str, str]) -> None:
    """The `digests` of the files beside it let a later run tell whether they were edited."""
    featurizer, labeler = model.featurizer, model.labeler
    assert not isinstance(labeler, Format1)
    parts = {"text": _fields(featurizer.text), "vocabulary": _fields(model.vocabulary)}
    if labeler:
        parts |= {
            "estimator": {} if labeler.estimator is None else to_arrays(labeler.estimator),
            "names": _fields(labeler.names),
            "landmarks": _fields(labeler.landmarks),
            "familiarity": _fields(labeler.familiarity),
        }
    values = {f"{part}/{key}": value for part in parts for key, value in parts[part].items()}
    arrays = {key: value for key, value in values.items() if isinstance(value, np.ndarray)}
    manifest = {
        "format": FORMAT,
        "written_by": __version__,
        **{key: digests[name] for name, key in _DIGEST_KEYS.items()},
        "classes": model.classes,
        "values": model.values,
        "counts": labeler.counts if labeler else None,
        "featurizer": asdict(replace(featurizer, text=None)),
        "text_kind": {kind: name for name, kind in _TEXT_KINDS.items()}.get(type(featurizer.text)),
        "arrays": [*arrays],
        "fields": {key: value for key, value in values.items() if key not in arrays},
    }
    encoded = np.frombuffer(json.dumps(manifest).encode(), dtype=np.uint8)
    write_arrays(path, {"manifest": encoded, **arrays})


def _fields(part: Any) -> dict[str, Any]:
    return {} if part is None else {each.name: getattr(part, each.name) for each in fields(part)}


def load(
    folder: str | PathLike[str],
    *,
    vectors: str | PathLike[str] | None = None,
    encoder: str | None = None,
) -> Model:
    """Open the model that `jointgraph label` or `label_table(...).save` wrote to a folder.

    Its `predict(frame)` labels new rows. `vectors` and `encoder` say where those have moved to.
    """
    path = Path(folder) if Path(folder).is_file() else Path(folder) / MODEL
    with _opened(path) as (manifest, arrays):
        if manifest["format"] <= FORMAT:
            stored = {key: arrays[key] for key in manifest.get("arrays", arrays)}
            model = _model(manifest, manifest["fields"] | stored)
    if manifest["format"] > FORMAT:
        raise InputError(
            f"{path} has format {manifest['format']}, and this jointgraph reads up to "
            f"{FORMAT}. Upgrade to {manifest['written_by']} or later."
        )
    return model.relocated(vectors, encoder)


def _model(manifest: dict[str, Any], values: dict[str, Any]) -> Model:
    def part(name: str) -> dict[str, Any]:
        prefix = f"{name}/"
        return {k.removeprefix(prefix): v for k, v in values.items() if k.startswith(prefix)}

    stored, kind, classes = manifest["featurizer"], manifest["text_kind"], manifest["classes"]
    stored["text"] = _TEXT_KINDS[kind](**part("text")) if kind else None
    stored["scalings"] = {name: Scaling(**s) for name, s in stored["scalings"].items()}
    featurizer = TableFeaturizer(**stored)
    if manifest["format"] == 1:
        members = [
            (from_arrays(part(n)).predict_proba if n == "graph" else LinearModel(**part(n)), power)
            for n, power in manifest["powers"].items()
        ]
        return Model(classes, classes, featurizer, Format1(members, **manifest["confidence"]))
    labeler = manifest["counts"] and Labeler(
        manifest["counts"],
        from_arrays(part("estimator")) if part("estimator") else None,
        NameModel(**part("names")) if part("names") else None,
        Landmarks(**part("landmarks")),
        Familiarity(**part("familiarity")),
    )
    vocabulary = Vocabulary(**part("vocabulary")) if part("vocabulary") else None
    return Model(classes, manifest["values"], featurizer, labeler, vocabulary)


def stored_digests(path: Path) -> dict[str, str | None]:
    try:
        with _opened(path) as (manifest, _):
            return {name: manifest.get(key) for name, key in _DIGEST_KEYS.items()}
    except InputError:
        return dict.fromkeys(_DIGEST_KEYS)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[dict[str, Any], Any]]:
    if not path.is_file():
        raise InputError(f"There is no {path}. Give the --out folder of `jointgraph label`.")
    with path.open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
                yield json.loads(arrays["manifest"].tobytes()), arrays
        except MemoryError:
            raise
        except Exception as error:  # zipfile has a kind of error for each byte that can be wrong
            cause = shorten(str(error) or type(error).__name__, 120)
            raise InputError(
                f"{path} is cut off, damaged or not a jointgraph model ({cause}). "
                "Copy it again, or run `jointgraph label` again."
            ) from None

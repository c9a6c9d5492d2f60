"""Save a model as one .npz file: arrays, and a JSON manifest for the rest. No pickle."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from jointgraph import __version__
from jointgraph.errors import InputError
from jointgraph.features.blocks.block import BLOCKS
from jointgraph.features.profiles import Amounts, Shares
from jointgraph.features.table_features import TableFeaturizer
from jointgraph.files import opened_arrays, write_arrays
from jointgraph.labeling.estimates.acceptance import ConfidenceCuts
from jointgraph.labeling.estimates.outlook import Outlook
from jointgraph.labeling.hints.sources import Sources
from jointgraph.labeling.model import Model
from jointgraph.labeling.output.folder import ENCODER, MODEL
from jointgraph.labeling.round.class_names import NameModel
from jointgraph.labeling.round.familiarity import Familiarity, LinkFamiliarity
from jointgraph.labeling.round.labeler import Labeler
from jointgraph.labeling.round.landmarks import Landmarks
from jointgraph.labeling.store.format_1 import Format1
from jointgraph.labeling.store.format_2 import with_blocks
from jointgraph.labeling.tuning.tuned import TunedEncoder, key_in
from jointgraph.methods.committee.blending import Blend
from jointgraph.methods.committee.storage import packed, unpacked
from jointgraph.methods.committee.trend import LinearModel
from jointgraph.methods.hints.vote import HintVote
from jointgraph.methods.tags.vote import TagVote
from jointgraph.stored_keys import from_stored, pack_fields, to_stored, unpack_fields

FORMAT = 6

_DAMAGED = (
    "is cut off, damaged or not a jointgraph model ({}). "
    "Copy it again, or run `jointgraph label` again."
)


def save_model(path: Path, model: Model) -> None:
    featurizer, labeler = model.featurizer, model.labeler
    assert not isinstance(labeler, Format1)
    parts: dict[str, Any] = {f"block {n}": b.to_arrays() for n, b in enumerate(featurizer.blocks)}
    if labeler:
        parts["estimator"] = labeler.predictor and packed(labeler.predictor)
        parts |= {"names": labeler.names, "landmarks": labeler.landmarks}
        parts |= {"familiarity": labeler.familiarity, "linked": labeler.linked}
        parts["blend"] = labeler.blend
        parts["hints"] = labeler.hint_vote and labeler.hint_vote.to_arrays()
        parts["tags"] = labeler.tag_vote and labeler.tag_vote.to_arrays()
    parts |= {"checks": model.checks, "outlook": model.outlook, "sources": model.sources}
    values = {key: value for name in parts for key, value in pack_fields(name, parts[name]).items()}
    arrays = {key: value for key, value in values.items() if isinstance(value, np.ndarray)}
    manifest = {
        "format": FORMAT,
        "written_by": __version__,
        "classes": model.classes,
        "values": model.values,
        "counts": labeler.counts if labeler else None,
        "blocks": [block.kind for block in featurizer.blocks],
        "weight": featurizer.weight,
        "text_weights": featurizer.text_weights,
        "id_column": model.id_column,
        "ids": model.ids,
        "profiles": [to_stored(profile) for profile in model.profiles or []],
        "class_weights": labeler and labeler.class_weights,
        "accept": model.accept,
        "tuned": model.tuned and model.tuned.key,
        "separator": model.separator,
        "arrays": [*arrays],
        "shapes": _shapes(arrays),
        "fields": {key: value for key, value in values.items() if key not in arrays},
    }
    encoded = np.frombuffer(json.dumps(manifest).encode(), dtype=np.uint8)
    write_arrays(path, {"manifest": encoded, **arrays})


def load(
    folder: str | PathLike[str],
    *,
    vectors: str | PathLike[str] | None = None,
    encoder: str | None = None,
    image_encoder: str | None = None,
) -> Model:
    """Open the model that `jointgraph label` or `label_table(...).save` wrote to a folder.

    Parameters
    ----------
    folder : path
        The folder, or its model.npz.
    vectors : path
        Where the fit's word vectors are now, if they have moved.
    encoder : str
        The same for its text encoder.
    image_encoder : str
        The same for its encoder of pictures.

    Examples
    --------
    >>> from jointgraph import label_table
    >>> pets = {"kg": [3.9, 4.4, 4.1, 28.5, 31.2, 29.9], "pet": ["cat"] * 3 + ["dog"] * 3}
    >>> label_table(pets, "pet").save("pets")
    >>> load("pets").predict({"kg": 4.2}).predicted_label.item()
    'cat'
    """
    path = Path(folder) if Path(folder).is_file() else Path(folder) / MODEL
    with _opened(path) as (manifest, arrays):
        unknown = [kind for kind in manifest.get("blocks", []) if kind not in BLOCKS]
        if manifest["format"] <= FORMAT and not unknown:
            stored = {key: arrays[key] for key in manifest.get("arrays", arrays)}
            for name, shape in _shapes(stored).items():
                if manifest.get("shapes", {}).get(name, shape) != shape:
                    raise ValueError(f"the array {name} has another shape than was saved")
            model = _model(manifest, manifest["fields"] | stored)
    if manifest["format"] > FORMAT:
        raise InputError(
            f"{path} has format {manifest['format']}, and this jointgraph reads up to "
            f"{FORMAT}. Upgrade to {manifest['written_by']} or later."
        )
    if unknown:
        raise InputError(
            f"{path} has columns of the kind {unknown[0]!r}. Load it in Python, after you "
            "import the module that defines that block."
        )
    if key := manifest.get("tuned"):
        if key_in(place := path.absolute().with_name(ENCODER)) != key:
            raise InputError(
                f"The tuned encoder that {path} was made with is not in {place}. Copy the whole "
                "folder, or run `jointgraph label` on it again."
            )
        model = replace(model, tuned=TunedEncoder.open(place))
    return model.relocated(vectors, encoder).with_image_encoder(image_encoder)


def _shapes(arrays: dict[str, Any]) -> dict[str, list[Any]]:
    return {name: [array.dtype.name, *array.shape] for name, array in arrays.items()}


def _model(manifest: dict[str, Any], values: dict[str, Any]) -> Model:
    if manifest["format"] < 3:
        manifest, values = with_blocks(manifest, values)
    part, classes = partial(unpack_fields, values=values), manifest["classes"]
    blocks = [BLOCKS[k].from_arrays(part(f"block {n}")) for n, k in enumerate(manifest["blocks"])]
    featurizer = TableFeaturizer(blocks, manifest["weight"], manifest.get("text_weights", [1]))
    if manifest["format"] == 1:
        powers = manifest["powers"]
        members: list[Any] = [
            (part(n, kind=LinearModel), p) for n, p in powers.items() if n != "graph"
        ]
        if graph := part("graph"):
            width = json.loads(str(graph["header"]))["n_features"]
            members.append((unpacked(graph, len(classes), width).probabilities, powers["graph"]))
        curve = manifest["confidence"]["slope"], manifest["confidence"]["offsets"]
        return Model(classes, classes, featurizer, Format1(members, *curve))
    labeler = None
    if (counts := manifest["counts"]) is not None:
        landmarks = from_stored(Landmarks, part("landmarks")) if blocks else None
        sizes = sum(map(bool, counts)), landmarks.points.shape[1] if landmarks else 0
        labeler = Labeler(
            counts,
            part("estimator") and unpacked(part("estimator"), *sizes),
            part("names", kind=NameModel),
            landmarks,
            from_stored(Familiarity, part("familiarity")) if blocks else None,
            part("linked", kind=LinkFamiliarity),
            manifest.get("class_weights"),
            part("blend", kind=Blend),
            part("hints") and HintVote.from_arrays(part("hints")),
            part("tags") and TagVote.from_arrays(part("tags")),
        )
    linking = manifest.get("id_column"), manifest.get("ids")  # since format 4
    profiles = [
        from_stored(Shares if "counts" in p else Amounts, p) for p in manifest.get("profiles", [])
    ]
    accepting = part("checks", kind=ConfidenceCuts), manifest.get("accept")  # since format 5
    model = Model(classes, manifest["values"], featurizer, labeler, *linking, profiles, *accepting)
    return replace(
        model,
        outlook=part("outlook", kind=Outlook),
        sources=part("sources", kind=Sources),
        separator=manifest.get("separator"),
    )


@contextmanager
def _opened(path: Path) -> Iterator[tuple[dict[str, Any], Any]]:
    if not path.is_file():
        raise InputError(f"There is no {path}. Give the --out folder of `jointgraph label`.")
    with opened_arrays(path, _DAMAGED) as arrays:
        yield json.loads(arrays["manifest"].tobytes()), arrays

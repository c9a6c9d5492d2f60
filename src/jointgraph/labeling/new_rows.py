"""Apply a saved model to new rows."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from jointgraph.errors import InputError
from jointgraph.features.text import Encoder, WordVectors
from jointgraph.labeling import folder
from jointgraph.labeling.model import Model
from jointgraph.labeling.predictions import EMPTY_TEXT, Predictions
from jointgraph.labeling.storage import load_model
from jointgraph.tables.own_columns import without_own_columns
from jointgraph.tables.read import read_table
from jointgraph.tables.table import Table

_NOT_CSV = {".xlsx", ".xls", ".parquet", ".json", ".jsonl", ".tsv", ".npz", ".html"}


def predict_file(
    model_folder: Path,
    file: Path,
    out: Path,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    vectors: Path | None = None,
    encoder: str | None = None,
) -> int:
    """Write the file's rows with their predictions to `out`, and return how many there are."""
    model_path = model_folder if model_folder.is_file() else model_folder / folder.MODEL
    folder.check_output(out, [file, vectors, *(model_path.parent / name for name in folder.FILES)])
    if out.suffix.lower() in _NOT_CSV:
        raise InputError(f"The predictions are CSV, so name the file {out.with_suffix('.csv')}.")
    model = _relocated(load_model(model_path), vectors, encoder)
    table = read_table(file, sheet=sheet, expected=model.featurizer.columns, decimal=decimal)
    table = without_own_columns(table)
    predict_table(model, table).write(out, table, model.classes)
    return len(table)


def predict_table(model: Model, table: Table) -> Predictions:
    features = model.featurizer.transform(table)
    probabilities = model.probabilities(features.matrix)
    confidence = model.confidence(probabilities)
    order = np.lexsort((confidence, features.empty_text))
    flags = {EMPTY_TEXT: features.empty_text}
    return Predictions(probabilities.argmax(axis=1), confidence, order, flags)


def _relocated(model: Model, vectors: Path | None, encoder: str | None) -> Model:
    if vectors is None and encoder is None:
        return model
    text = model.featurizer.text
    if isinstance(text, WordVectors) and vectors:
        text = replace(text, source=str(vectors))
    elif isinstance(text, Encoder) and encoder:
        text = replace(text, source=encoder, revision=None)
    else:
        option = "--vectors" if vectors else "--encoder"
        raise InputError(f"The model was not made with {option}, so leave that option out.")
    return replace(model, featurizer=replace(model.featurizer, text=text))

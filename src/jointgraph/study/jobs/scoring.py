"""Grade the selected models. Nothing upstream of this module reads the test labels."""

import json
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED
from jointgraph.files import read_arrays, read_json, write_json
from jointgraph.study.csv_files import CELL, write_rows
from jointgraph.study.significance import mcnemar
from jointgraph.tables.spreadsheet import spreadsheet_safe

Row = dict[str, Any]
TABLES = ("scores", "significance", "rounds")


def score(cell: Row, selected: Path, known: Path, test: Path, graded: Path, rows: Path) -> None:
    """Store one run's part of each table in `graded`, and its predictions in `rows`."""
    models, labels = read_json(selected), read_arrays(test) | read_arrays(known)
    cell = {**cell, "unlabeled": float(labels["unlabeled"])}
    tested = labels["test"] != UNLABELED
    for model in models:
        model["right"] = (np.array(model["predictions"]) == labels["test"])[tested]
    tables = {
        "scores": [_score(model) for model in models],
        "significance": _comparisons(models),
        "rounds": [
            {
                **_name(model),
                "params": json.dumps(model["point"]),
                "selected": row["round"] == model["round"],
                **row,
            }
            for model in models
            for row in model["rounds"]
        ],
    }
    write_json(graded, {name: [cell | row for row in table] for name, table in tables.items()})
    write_rows(rows, _prediction_rows(models, labels))


def merge(graded: list[Path], paths: list[Path]) -> None:
    """Join the runs' parts into one CSV file for each of `TABLES`."""
    parts = [read_json(path) for path in graded]
    for name, path in zip(TABLES, paths, strict=True):
        write_rows(path, (row for part in parts for row in part[name]), CELL)


def _name(model: Row) -> Row:
    return {"method": model["method"], "classifier": model["classifier"]}


def _score(model: Row) -> Row:
    return {
        **_name(model),
        "params": json.dumps(model["params"]),
        "val_error": model["val_error"],
        "test_error": float(np.mean(~model["right"])),
    }


def _comparisons(models: list[Row]) -> list[Row]:
    """Test each model against those that share a table with it."""
    rows = []
    for model, rival in permutations(models, 2):
        classifiers = {model["classifier"], rival["classifier"]}
        if len(classifiers) == 1 or "own" in classifiers or rival["method"] == "none":
            wins = int(np.sum(model["right"] & ~rival["right"]))
            losses = int(np.sum(rival["right"] & ~model["right"]))
            rows.append(
                {
                    **_name(model),
                    **{f"rival_{key}": value for key, value in _name(rival).items()},
                    "best_baseline": rival is _best_baseline(models, model["classifier"]),
                    "wins": wins,
                    "losses": losses,
                    "p_value": mcnemar(wins, losses),
                }
            )
    return rows


def _best_baseline(models: list[Row], classifier: str) -> Row | None:
    """Pick on validation, and pick none where there are no validation labels."""
    classifier = "ls" if classifier == "own" else classifier
    baselines = [
        model
        for model in models
        if model["baseline"]
        and model["classifier"] == classifier
        and model["val_error"] is not None
    ]
    return min(baselines, key=lambda model: (model["val_error"], model["val_loss"]), default=None)


def _prediction_rows(models: list[Row], labels: Row) -> list[Row]:
    names = [*map(spreadsheet_safe, labels["classes"].tolist()), ""]  # UNLABELED is -1: the last
    rows = []
    for i in range(len(labels["test"])):
        role = next((r for r in ("train", "validation", "test") if labels[r][i] != UNLABELED), "")
        predicted = {f"{m['method']}+{m['classifier']}": names[m["predictions"][i]] for m in models}
        label = names[labels[role][i]] if role else ""
        rows.append({"row": i + 1, "role": role or "unlabeled", "label": label, **predicted})
    return rows

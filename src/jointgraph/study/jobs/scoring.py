"""Grade a run once its models are selected. Nothing upstream of this reads the test labels."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from jointgraph.arrays import UNLABELED, Graph, Labels, Mask, is_labeled, rarest_tags
from jointgraph.classifiers.inputs import one_hot
from jointgraph.files import read_arrays, unpack_graph
from jointgraph.study import roc, tags
from jointgraph.study.entries import Spec
from jointgraph.study.jobs.selection import candidates
from jointgraph.study.jobs.task import Task
from jointgraph.study.records import Record
from jointgraph.tables.labels import joined
from jointgraph.tables.spreadsheet import spreadsheet_safe

Row = dict[str, Any]
ROLES = ("train", "validation", "test")
GRAPH_COLUMNS = ("mean_degree", "within_class", "within_class_weight", "components")


def grade_run(
    spec: Spec, task: Task, selected: list[Row], labels: Row, added: Mask | None
) -> dict[str, Any]:
    """Return the run's rows of each table, and the commits that computed its records."""
    tables: dict[str, list[Row]] = {"scores": [], "rounds": [], "candidates": []}
    run = spec["run"] | {"unlabeled": float(labels["unlabeled"])}
    qualities: dict[str, Row] = {}
    for model, choice in zip(spec["models"], selected, strict=True):
        name = run | {"method": model["method"], "classifier": model["classifier"]}
        for record in candidates(model, graphs=True):
            row = name | _graded(record, labels["test"]) | dict.fromkeys(GRAPH_COLUMNS)
            if "perturbation" in run:
                row["edge_auroc"] = _edge_auroc(record, added)
            chosen = record.point == choice["point"] and record.params == choice["params"]
            if chosen and model["maker"]:
                key = f"{model['maker']['name']} {record.candidate}"
                if key not in qualities:
                    qualities[key] = graph_quality(_graph(task, model, record), truth(labels))
                row |= qualities[key]
            if chosen:
                tables["scores"].append(row | {"params": json.dumps(record.params)})
            peak = record.peak_mb and round(record.peak_mb)
            cost = {"seconds": round(record.seconds, 4), "peak_mb": peak}
            tables["candidates"].append(row | {"round": record.round, **cost, "selected": chosen})
        tables["rounds"] += [
            name
            | {"params": json.dumps(choice["point"]), "selected": row["round"] == choice["round"]}
            | row
            for row in choice["rounds"]
        ]
    files = {path for model in spec["models"] for path in model["records"]}
    commits = {str(read_arrays(file, ("commit",))["commit"]) for file in files}
    return {**tables, "commits": sorted(commits)}


def grades(predictions: Labels, test: Labels) -> Row:
    """Return the error, balanced accuracy, macro-F1 and, of two classes, the second's F1.

    They equal scikit-learn's, which would take seconds for a run's hundreds of candidates.
    """
    predicted, true = predictions[test != UNLABELED], test[test != UNLABELED]
    n_classes = max(predicted.max(), true.max()) + 1
    right, claimed, present = (
        np.bincount(y, minlength=n_classes) for y in (true[predicted == true], predicted, true)
    )
    either = claimed + present
    return {
        "test_error": float(np.mean(predicted != true)),
        "balanced_accuracy": float(np.mean(right[present > 0] / present[present > 0])),
        "macro_f1": float(np.mean(2 * right[either > 0] / either[either > 0])),
        "binary_f1": float(2 * right[1] / either[1]) if n_classes == 2 else None,
    }


def graph_quality(W: Graph | None, y: Labels) -> Row:
    """Describe a graph. The shares are of the edges between points whose class is known."""
    if W is None:
        return {}
    edges, Y = W > 0, one_hot(y if y.ndim == 1 else rarest_tags(y))

    def within_class(weights: Graph) -> float | None:
        between = Y.T @ (weights @ Y)
        return float(between.trace() / between.sum()) if between.any() else None

    # Where one point is joined to all, a dense graph need not be converted to be searched.
    joined = edges.sum(axis=1).max() == len(y) - 1
    components = 1 if joined else int(connected_components(sparse.csr_array(edges))[0])
    values = (float(edges.sum() / len(y)), within_class(edges), within_class(W), components)
    return dict(zip(GRAPH_COLUMNS, values, strict=True))


def added_edges(features: Path, seen: Path) -> Mask | None:
    """Mark the edges of a perturbed graph that the true one lacks."""
    true, perturbed = (unpack_graph("graph", read_arrays(p, ("graph/",))) for p in (features, seen))
    return None if perturbed is None else roc.at_edges(true, perturbed) == 0


def truth(labels: Row) -> Labels:
    return np.max([labels[role] for role in ROLES], axis=0)


def points_table(selected: list[Row], labels: Row, *, spreadsheet: bool = True) -> pd.DataFrame:
    """Return each point's role and label, and each model's prediction for it."""
    classes = labels["classes"].tolist()
    # UNLABELED is -1, and so takes the last name.
    names = np.array([*(map(spreadsheet_safe, classes) if spreadsheet else classes), ""], object)

    def named(y: Any) -> Any:
        if np.ndim(y) == 1:
            return names[y]
        cells = joined(np.array(y), classes)
        return [*map(spreadsheet_safe, cells)] if spreadsheet else cells

    roles = np.select([is_labeled(labels[role]) for role in ROLES], ROLES, "unlabeled")
    predicted = {f"{m['method']}+{m['classifier']}": named(m["predictions"]) for m in selected}
    rows = np.arange(len(roles)) + 1
    return pd.DataFrame({"row": rows, "role": roles, "label": named(truth(labels)), **predicted})


def _graded(record: Record, test: Labels) -> Row:
    params = json.dumps(record.point | record.params)
    if test.ndim > 1:
        assert record.margins is not None
        graded = tags.grades(record.predictions, record.margins, test)
    else:
        graded = grades(record.predictions, test) | {"roc_auc": roc.class_auc(record.margins, test)}
    return {"params": params, "val_error": record.val_error, **graded}


def _edge_auroc(record: Record, added: Mask | None) -> float | None:
    if added is None or record.edge_scores is None:
        return None
    return roc.roc_auc(-record.edge_scores, added)


def _graph(task: Task, model: Spec, record: Record) -> Graph | None:
    if record.graph is not None or not record.has_graph:
        return record.graph
    return next(task.rounds(model["maker"], record.point, [record.round]))[1].graph

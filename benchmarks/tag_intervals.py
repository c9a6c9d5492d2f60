"""Count how often the intervals that `label_table` states for tags hold.

JOINTGRAPH_DATA_DIR=DATA python benchmarks/tag_intervals.py [FIRST_SEED]
"""

import logging
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from measure import Table
from workloads import source

from jointgraph import label_table
from jointgraph.data.dataset import Dataset
from jointgraph.data.tagged import nlupp, paired_intents
from jointgraph.methods.tags.scores import f1_scores
from jointgraph.tables.labels import joined

SEEDS, AT_RANDOM, ROUNDS, ROUND = 10, (50, 150, 400), 3, 80


def rounds(data: Dataset, seed: int) -> Iterator[tuple[str, Any]]:
    """Label rows at random, and then from the queue, starting without any label."""
    logging.disable(logging.WARNING)
    cells, rng = np.array(joined(data.labels, data.classes), object), np.random.default_rng(seed)
    table = pd.DataFrame({"text": data.inputs})
    for count in (*AT_RANDOM, 0):
        labels = np.where(rng.permutation(len(cells)) < count, cells, "")
        result = label_table(table.assign(tags=labels), "tags", multi_label=True, seed=seed)
        yield f"{count} at random", result
    for done in range(1, ROUNDS + 1):
        rows = result.predictions
        is_asked = rows.review_priority.fillna(ROUND + 1) <= ROUND
        result = label_table(rows.assign(tags=rows.tags.mask(is_asked, cells)))
        yield f"{done * ROUND} from the queue", result


def checks(data: Dataset, seed: int) -> list[dict[str, Any]]:
    found = []
    for labels, result in rounds(data, seed):
        rows, summary = result.predictions, result.summary
        if not (ends := summary["micro_f1_interval"]):
            continue
        is_open = rows.review_priority.notna().to_numpy()
        predicted = np.array([np.isin(data.classes, c.split("; ")) for c in rows.predicted_label])
        predicted, truth = predicted[is_open], data.labels[is_open]
        f1, right = f1_scores(predicted, truth)["micro_f1"], (predicted == truth).all(axis=1).mean()
        totals = dict(zip(data.classes, data.labels.sum(axis=0), strict=True))
        held = [_holds(totals[e["name"]], e["total_interval"]) for e in summary["classes"]]
        found.append(
            {
                "labels": labels,
                "micro_f1_held": _holds(f1, ends),
                "stated_less_true": summary["micro_f1"] - f1,
                "width": ends[1] - ends[0],
                "accuracy_held": _holds(right, summary["interval"]),
                "totals_held": np.mean(held),
                "suspect": summary["flagged"]["suspect label"] / summary["labels"],
            }
        )
    return found


def _holds(value: float, ends: list[float]) -> bool:
    return bool(ends[0] <= value <= ends[1])


if __name__ == "__main__":
    first, figures = int([*sys.argv, "0"][1]), Table("tag_intervals")
    sets = [nlupp(source("nlupp"), domain) for domain in ("banking", "hotels")]
    sets.append(paired_intents(source("hwu64")))
    jobs = (delayed(checks)(data, first + seed) for data in sets for seed in range(SEEDS))
    runs = pd.DataFrame([row for rows in Parallel(-1)(jobs) for row in rows])
    for labels, part in [*runs.groupby("labels", sort=False), ("all", runs)]:
        figures.add(labels=labels, runs=len(part), **part.drop(columns="labels").mean().to_dict())
    figures.save(first_seed=first, seeds=SEEDS)

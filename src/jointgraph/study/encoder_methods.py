"""`jointgraph label --encoder`, with or without `--tune`, as a method of a study."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from jointgraph.arrays import Labels, Mask, Tags
from jointgraph.errors import InputError
from jointgraph.labeling.label import label_table
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.inputs import given_texts
from jointgraph.methods.tags.scores import TagScores
from jointgraph.tables.labels import joined
from jointgraph.tables.own_columns import PROBABILITY


def labeled_texts(
    texts: Sequence[str] | None,
    y: Labels,
    unseen: Mask | None,
    seed: int,
    tags: Tags | None = None,
    descriptions: dict[str, str] | None = None,
    *,
    model: str,
    revision: str | None = None,
    tune: bool = False,
    named: bool = False,
) -> Candidate:
    """Any `unseen` texts are left out of the fit, and then predicted. `named` is --classes."""
    names = [f"class {c}" for c in range(y.max() + 1 if tags is None else tags.shape[1])]
    options: dict[str, Any] = {"encoder": model, "encoder_revision": revision, "seed": seed}
    options |= {"tune": tune, "multi_label": tags is not None}
    if named:
        if not descriptions:
            raise InputError("`named` needs a data set with `descriptions`, like nlupp-banking.")
        names, options["classes"] = [*descriptions], descriptions
    labels = np.array([*names, ""])[y] if tags is None else joined(tags, names)
    table = pd.DataFrame({"text": given_texts(texts), "label": labels})
    is_new = np.zeros(len(y), bool) if unseen is None else unseen
    result = label_table(table[~is_new], "label", text="text", probabilities=True, **options)
    frames = [result.predictions]
    if is_new.any():
        frames.append(result.predict(table[is_new][["text"]], probabilities=True))
    found, summary = pd.concat(frames).reindex(table.index), result.summary
    scores = found.reindex(columns=[PROBABILITY + n for n in names]).fillna(0).to_numpy(float)
    if tags is not None:
        chosen = [np.isin(names, cell.split("; ")) for cell in found.predicted_label]
        scores = TagScores(scores, np.array(chosen))
    experts = (summary["held_out"] or {}).get("experts", [])
    trace = {f"weight: {each['name']}": each["weight"] for each in experts}
    if ends := summary["micro_f1_interval"] or summary["interval"]:
        trace["stated_accuracy"] = summary["accuracy" if tags is None else "micro_f1"]
        trace["stated_low"], trace["stated_high"] = ends
    return Candidate(None, scores=scores, trace=trace)

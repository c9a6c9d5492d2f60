"""Write what the learners of a perturbed run see in place of the true labels and inputs."""

from pathlib import Path

import numpy as np

from jointgraph.calling import takes
from jointgraph.classifiers.adjacency import checked_graph
from jointgraph.errors import InputError
from jointgraph.files import pack_graph, read_arrays, unpack_graph, write_arrays
from jointgraph.study.entries import Entry, call, load


def perturb(entry: Entry, seed: int, features: Path, known: Path, perturbed: Path) -> None:
    """Store the known labels and the inputs that changed, with no word on what was changed."""
    arrays, labels = read_arrays(features), read_arrays(known)
    graph = unpack_graph("graph", arrays)
    if entry["needs_graph"] and graph is None:
        raise InputError("This perturbation changes edges, but the data set brought no graph.")
    if labels["train"].ndim > 1 and takes(load(entry["function"]), "y"):
        raise InputError("This perturbation reads the classes, so each row must have one label.")
    true = {"X": arrays["X"], "y": labels["train"], "validation": labels["validation"]}
    true["graph"] = graph
    # A stream of its own, since the split and the methods draw from the seed too.
    rng = np.random.default_rng(seed).spawn(1)[0]
    changed = call(entry, true | {"level": entry["level"], "rng": rng})
    if not isinstance(changed, dict) or any(
        name not in true or np.shape(changed[name]) != np.shape(true[name]) for name in changed
    ):
        raise InputError(
            f"{entry['function']} must return a dict with some of {', '.join(true)}, each in the "
            "shape that it was given."
        )
    if "graph" in changed:
        changed |= pack_graph("graph", checked_graph(changed.pop("graph")))
    write_arrays(perturbed, labels | {"train": changed.pop("y", true["y"])} | changed)

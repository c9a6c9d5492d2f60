"""Check that each data set can take the perturbations that a config asks for."""

from typing import Any

from jointgraph.errors import InputError
from jointgraph.study.entries import Entry
from jointgraph.study.planning.catalog import Catalog, parameters

GRAPH_FILES = {"graph", "links"}
"""The files by which a user's table brings a graph."""


def planned_perturbations(
    catalog: Catalog, config: dict[str, Any], datasets: dict[str, Entry]
) -> dict[tuple[str, str, float], Entry]:
    """Return the entry for each data set, perturbation and level. Level 0 is run in any case."""
    planned = {
        (dataset, name, level): _checked(catalog, dataset, entry, name, level)
        for dataset, entry in datasets.items()
        for name, levels in (config | entry).get("perturbations", {}).items()
        for level in sorted(map(float, filter(None, levels)))
    }
    if planned and "loop" in config:
        raise InputError("A study with a `loop` takes no `perturbations`. Remove one of the two.")
    return planned


def _checked(catalog: Catalog, dataset: str, entry: Entry, name: str, level: float) -> Entry:
    takes = parameters(catalog.look_up("perturbations", name))
    way_out = f"give catalog.datasets.{dataset} its own `perturbations`"
    files = {}
    if "attacked" in takes.names:
        stored = {float(x): file for x, file in entry.get("attacks", {}).get(name, {}).items()}
        if level not in stored:
            levels = ", ".join(f"{x:g}" for x in stored) or "none"
            raise InputError(
                f"perturbations.{name}: {dataset} has no stored graph for the level {level:g}. Its "
                f"levels are: {levels}. Name a file in its `attacks`, or {way_out}."
            )
        files["attacked"] = stored[level]
    needs_graph = "graph" in takes.required
    if needs_graph and not entry.get("graph", GRAPH_FILES & set(entry.get("files", {}))):
        raise InputError(
            f"perturbations.{name} changes edges, but {dataset} has no graph. If its function "
            f"returns one, add `graph: true` to its entry. Otherwise, {way_out}."
        )
    checked = catalog.checked("perturbations", name, None, **files)
    return checked | {"level": level, "needs_graph": needs_graph}

"""Hyperparameter grids, their points, and batches of points."""

import hashlib
import re
from collections.abc import Iterable
from itertools import product
from typing import Any, TypeAlias

Point: TypeAlias = dict[str, Any]

LONGEST_NAME = 100


def points(grid: dict[str, list[Any]]) -> list[Point]:
    """Return every combination. The last parameter varies fastest."""
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def point_name(point: Point) -> str:
    """Return a name like `k=16+beta=0.1` that is safe in a path and differs between points.

    It has no comma, at which Snakemake would cut the wildcard when it sends a job to a cluster.
    """
    name = "+".join(f"{key}={value}" for key, value in point.items()) or "default"
    safe = re.sub(r"[^A-Za-z0-9_.+=-]", "_", name)[:LONGEST_NAME]
    return name if safe == name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def batches(
    grid: dict[str, list[Any]], size: int, earlier: Iterable[list[str]] = ()
) -> dict[str, list[Point]]:
    """Cut the grid into batches, each named after its first point and how many follow it.

    `earlier` has the points' names of a former cut. Its batches stay whole where they can, so
    that a new value in the grid computes only the new points.
    """
    left = {point_name(point): point for point in points(grid)}
    cut = [[left.pop(name) for name in names] for names in earlier if left.keys() >= set(names)]
    new = list(left.values())
    cut += [new[start : start + size] for start in range(0, len(new), size)]
    return {f"{point_name(batch[0])}+{len(batch) - 1}more": batch for batch in cut}

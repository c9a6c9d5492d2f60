"""Hyperparameter grids, their points, and batches of points."""

import hashlib
import math
import random
import re
from collections.abc import Iterable
from itertools import product
from typing import Any, TypeAlias

Point: TypeAlias = dict[str, Any]

LONGEST_NAME = 100


def points(grid: dict[str, list[Any]], trials: int | None = None) -> list[Point]:
    """Return every combination, or so many random ones. The last parameter varies fastest.

    The draw is fixed, and more trials keep the points of fewer.
    """
    if trials is None or trials >= math.prod(map(len, grid.values())):
        return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    rng, drawn = random.Random(0), set[tuple[int, ...]]()
    while len(drawn) < trials:
        drawn.add(tuple(int(rng.random() * len(values)) for values in grid.values()))
    return [
        {key: grid[key][at] for key, at in zip(grid, each, strict=True)} for each in sorted(drawn)
    ]


def points_of(entry: dict[str, Any]) -> list[Point]:
    return points(entry["grid"], entry.get("trials"))


def point_name(point: Point) -> str:
    """Return a name like `k=16+beta=0.1` that is safe in a path and differs between points.

    It has no comma, at which Snakemake would cut the wildcard when it sends a job to a cluster.
    """
    name = "+".join(f"{key}={value}" for key, value in point.items()) or "default"
    safe = re.sub(r"[^A-Za-z0-9_.+=-]", "_", name)[:LONGEST_NAME]
    return name if safe == name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def batches(
    tried: list[Point], size: int, earlier: Iterable[list[str]] = ()
) -> dict[str, list[Point]]:
    """Cut the points into batches, each named after its first point and how many follow it.

    `earlier` has the points' names of a former cut. Its batches stay whole where they can, so
    that a new value in the grid computes only the new points.
    """
    left = {point_name(point): point for point in tried}
    cut = [[left.pop(name) for name in names] for names in earlier if left.keys() >= set(names)]
    new = list(left.values())
    cut += [new[start : start + size] for start in range(0, len(new), size)]
    return {f"{point_name(batch[0])}+{len(batch) - 1}more": batch for batch in cut}

"""Approximate neighbours from an inverted file: a query looks only in its nearest k-means cells.

Libraries scan the cells one query at a time. With every query known beforehand, each cell can meet
all of its visitors in one matrix product, which is several times faster
(benchmarks/neighbor_libraries.py).
"""

import math
from collections.abc import Iterator

import numpy as np

from jointgraph.arrays import Indices, Matrix, Vector
from jointgraph.graphs.distances import squared_norms, surplus_copies
from jointgraph.graphs.ordering import content_order
from jointgraph.graphs.search.kmeans import kmeans, nearest_centres
from jointgraph.graphs.search.scan import row_blocks
from jointgraph.graphs.search.top_k import keep_smallest, no_entries, positions
from jointgraph.threads import in_parallel, serial_blas

PROBES = 40
ROUGH_PROBES = 12
"""The cells that a query visits."""
_REGIONS, _CELLS_NEAR_A_REGION = 128, 512
"""For a rough search of very many cells. These keep 99% of the cells that a query would visit."""
_TRAINING_POINTS_PER_CELL = 30


class InvertedFile:
    """Points sorted into cells, each stored relative to its cell's centre to spare float32.

    Points and queries are held in the order of their content, so the order given changes nothing.
    """

    @serial_blas()
    def __init__(self, points: Matrix, queries: Matrix, k: int, rough: bool = False) -> None:
        own = queries is points
        self.k = k
        self.order = content_order(points)
        query_order = self.order if own else content_order(queries)
        self.query_places = np.argsort(query_order)
        sample = points[self.order[:: len(points) // 256 + 1]].astype(np.float64)
        centre = np.median(sample, axis=0)
        unit = float(np.quantile(np.abs(sample - centre).max(axis=1), 0.9)) or 1.0
        self.points = _single(points, self.order, centre, unit)
        self.queries = self.points if own else _single(queries, query_order, centre, unit)
        n = len(points)
        n_cells = max(1, min(round(n**0.75 / 12), n // (4 * k)))
        training = np.random.default_rng(0).permutation(n)[: _TRAINING_POINTS_PER_CELL * n_cells]
        self.centres = kmeans(self.points[training], n_cells)
        rank = _rank_by_region if rough and n_cells > 2 * _CELLS_NEAR_A_REGION else nearest_centres
        self.visits = rank(self.queries, self.centres, ROUGH_PROBES if rough else PROBES)
        homes = self.visits[:, :1] if own else nearest_centres(self.points, self.centres, 1)
        self.cells = {cell: self._cell(cell, members) for cell, members in _by_cell(homes)}
        self.blocks = [query_order[block] for block in _blocks(self.visits[:, 0], self.centres)]

    def shortlist(self, block: Indices) -> tuple[Indices, Indices]:
        """Return pairs of a row of the block, in order, and one of its k nearest points found."""
        places = self.query_places[block]
        queries = self.queries[places]
        found = self._search(queries, self.visits[places])
        short = found[:, -1] < 0
        if short.any():  # their cells hold too few points
            everywhere = np.tile(np.arange(len(self.centres)), (short.sum(), 1))
            found[short] = self._search(queries[short], everywhere)
        return np.repeat(np.arange(len(block)), self.k), self.order[found.ravel()]

    def _cell(self, cell: int, members: Indices) -> tuple[Indices, Matrix]:
        """Return a cell's members and their side of the product."""
        if len(members) > 4 * len(self.points) / len(self.centres):
            members = np.delete(members, surplus_copies(self.points[members], self.k))
        moved = self.points[members] - self.centres[cell]
        return members, np.column_stack([-2 * moved, squared_norms(moved)])

    def _search(self, queries: Matrix, cells: Indices) -> Indices:
        """Return each query's k nearest points in its cells, and -1 for those that are lacking."""
        best = no_entries(len(queries), self.k)
        # The nearest cells come first, so that few entries of the later products displace one.
        for stage in cells[:, :1], cells[:, 1:]:
            for cell, visitors in _by_cell(stage):
                if cell in self.cells:
                    for block in row_blocks(len(visitors), len(self.cells[cell][0])):
                        self._visit(cell, queries, visitors[block], best)
        return positions(best)

    def _visit(self, cell: int, queries: Matrix, visitors: Indices, best: Indices) -> None:
        members, vectors = self.cells[cell]
        moved = np.ones((len(visitors), queries.shape[1] + 1), np.float32)
        np.subtract(queries.take(visitors, axis=0), self.centres[cell], out=moved[:, :-1])
        keep_smallest(best, visitors, members, moved @ vectors.T, squared_norms(moved[:, :-1]))


def _single(points: Matrix, order: Indices, centre: Vector, unit: float) -> Matrix:
    """Return the points in order, centred, scaled and in float32. No square can overflow."""
    single = np.empty(points.shape, np.float32)
    for block in row_blocks(*points.shape):
        single[block] = np.clip((points[order[block]] - centre) / unit, -1e15, 1e15)
    return single


def _rank_by_region(queries: Matrix, centres: Matrix, count: int) -> Indices:
    """Do as `nearest_centres`, among the centres near each query's region, to bound its work."""
    regions = kmeans(centres, _REGIONS)
    near = nearest_centres(regions, centres, _CELLS_NEAR_A_REGION)
    found = np.empty((len(queries), count), np.int32)

    def rank(visited: tuple[int, Indices]) -> None:
        region, rows = visited
        found[rows] = near[region][nearest_centres(queries[rows], centres[near[region]], count)]

    in_parallel(rank, list(_by_cell(nearest_centres(queries, regions, 1))), "Ranking cells")
    return found


def _blocks(homes: Indices, centres: Matrix) -> list[Indices]:
    """Deal the queries into blocks by region, which brings many visitors to a cell at once."""
    n_blocks = min(8 * math.ceil(len(homes) / (8 * 30 * len(centres))), len(homes), len(centres))
    regions = nearest_centres(centres, kmeans(centres, n_blocks), 1)[:, 0].astype(np.int64)
    return np.array_split(
        np.argsort(regions[homes] * len(centres) + homes, kind="stable"), n_blocks
    )


def _by_cell(cells: Indices) -> Iterator[tuple[int, Indices]]:
    """Yield each cell that occurs, with the rows in which it does."""
    flat = cells.ravel().astype(np.uint16 if cells.max(initial=0) < 1 << 16 else np.int32)
    rows = np.argsort(flat, kind="stable") // max(1, cells.shape[1])  # a radix sort, on 16 bits
    counts = np.bincount(flat)
    ends = np.cumsum(counts)
    for cell in np.flatnonzero(counts).tolist():
        yield cell, rows[ends[cell] - counts[cell] : ends[cell]]

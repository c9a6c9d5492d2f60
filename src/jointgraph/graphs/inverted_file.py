"""Approximate neighbours from an inverted file: a query looks only in its nearest k-means cells.

faiss finds the cells and ranks them for each query. Its own `IndexIVFFlat` then scans them one
query at a time. With every query known beforehand, each cell can meet all of its visitors in one
matrix product, which is several times faster (benchmarks/neighbor_libraries.py).
"""

import math
from collections.abc import Iterator

import faiss
import numpy as np

from jointgraph.arrays import Indices, Matrix, Vector
from jointgraph.graphs.distances import squared_norms, surplus_copies
from jointgraph.graphs.scan import row_blocks
from jointgraph.graphs.threads import in_parallel, serial_blas

Hits = tuple[Indices, Indices, Vector]

PROBES = 40
ROUGH_PROBES = 12
"""The cells that a query visits."""
_TRAINING_POINTS_PER_CELL = 30


class InvertedFile:
    """Points sorted into cells, each stored relative to its cell's centre to spare float32."""

    @serial_blas()
    def __init__(self, points: Matrix, queries: Matrix, k: int, rough: bool = False) -> None:
        self.k = k
        sample = points[:: len(points) // 256 + 1].astype(np.float64)
        centre = np.median(sample, axis=0)
        unit = float(np.quantile(np.abs(sample - centre).max(axis=1), 0.9)) or 1.0
        self.points = _single(points, centre, unit)
        self.queries = self.points if queries is points else _single(queries, centre, unit)
        self.centres = _centres(self.points, k)
        self.visits = self._nearest_cells(self.queries, ROUGH_PROBES if rough else PROBES)
        homes = self.visits[:, :1] if queries is points else self._nearest_cells(self.points, 1)
        self.cells = {cell: self._cell(cell, members) for cell, members in _by_cell(homes)}
        self.blocks = _blocks(self.visits[:, 0], self.centres)

    def shortlist(self, block: Indices) -> tuple[Indices, Indices]:
        """Return pairs of a row of the block, in order, and one of its k nearest points found."""
        queries = self.queries[block]
        rows, columns = self._search(queries, self.visits[block])
        short = np.bincount(rows, minlength=len(queries)) < self.k
        if short.any():  # their cells hold too few points
            everywhere = np.tile(np.arange(len(self.centres)), (short.sum(), 1))
            more_rows, more_columns = self._search(queries[short], everywhere)
            columns = np.append(columns[~short[rows]], more_columns)
            rows = np.append(rows[~short[rows]], np.flatnonzero(short)[more_rows])
            order = np.argsort(rows, kind="stable")
            return rows[order], columns[order]
        return rows, columns

    def _nearest_cells(self, queries: Matrix, count: int) -> Indices:
        def rank(part: Matrix) -> Indices:
            return faiss.knn(part, self.centres, min(count, len(self.centres)))[1].astype(np.int32)

        parts = np.array_split(queries, len(queries) // 5000 + 1)
        return np.vstack(in_parallel(rank, parts, "Ranking cells"))

    def _cell(self, cell: int, members: Indices) -> tuple[Indices, Matrix]:
        """Return a cell's members and their side of the product."""
        if len(members) > 4 * len(self.points) / len(self.centres):
            members = np.delete(members, surplus_copies(self.points[members], self.k))
        moved = self.points[members] - self.centres[cell]
        return members, np.column_stack([-2 * moved, squared_norms(moved)])

    def _search(self, queries: Matrix, cells: Indices) -> tuple[Indices, Indices]:
        bounds = np.full(len(queries), np.inf, np.float32)
        found: list[Hits] = [(np.empty(0, np.int64), np.empty(0, np.int64), bounds[:0])]
        # The k nearest so far bound the rest, so that few entries of the later products survive.
        for first, last in (0, 1), (1, 4), (4, None):
            for cell, visitors in _by_cell(cells[:, first:last]):
                if cell in self.cells:
                    for block in row_blocks(len(visitors), len(self.cells[cell][0])):
                        found.append(self._visit(cell, queries, visitors[block], bounds))
            rows, columns, distances = map(np.concatenate, zip(*found, strict=True))
            # Non-negative floats sort like their bits.
            order = np.argsort(rows << 32 | np.abs(distances).view(np.uint32))
            counts = np.bincount(rows, minlength=len(queries))
            ranks = np.arange(len(rows)) - np.repeat(np.cumsum(counts) - counts, counts)
            kth, kept = order[ranks == self.k - 1], order[ranks < self.k]
            bounds[rows[kth]] = distances[kth]
            found = [(rows[kept], columns[kept], distances[kept])]
        return found[0][:2]

    def _visit(self, cell: int, queries: Matrix, visitors: Indices, bounds: Vector) -> Hits:
        """Return the visitors, members and distances that are within the visitors' bounds."""
        members, vectors = self.cells[cell]
        moved = np.ones((len(visitors), queries.shape[1] + 1), np.float32)
        np.subtract(queries.take(visitors, axis=0), self.centres[cell], out=moved[:, :-1])
        norms = squared_norms(moved[:, :-1])
        scores = moved @ vectors.T
        limits: Vector = bounds[visitors] - norms
        if len(members) > self.k and np.isinf(limits).all():
            limits = np.partition(scores, self.k - 1, axis=1)[:, self.k - 1]
        hits = np.flatnonzero(scores <= limits[:, None])
        row, column = np.divmod(hits, len(members))
        return visitors[row], members[column], scores.take(hits) + norms[row]


def _single(points: Matrix, centre: Vector, unit: float) -> Matrix:
    """Return the points centred, scaled and in float32, with squares that cannot overflow."""
    single = np.empty(points.shape, np.float32)
    for block in row_blocks(*points.shape):
        single[block] = np.clip((points[block] - centre) / unit, -1e15, 1e15)
    return single


def _centres(points: Matrix, k: int) -> Matrix:
    n = len(points)
    n_cells = max(1, min(round(n**0.75 / 12), n // (4 * k)))
    sample = np.random.default_rng(0).permutation(n)[: _TRAINING_POINTS_PER_CELL * n_cells]
    return _means(points[sample], n_cells)


def _means(points: Matrix, count: int) -> Matrix:
    means = faiss.Kmeans(points.shape[1], count, niter=5, seed=0, min_points_per_centroid=1)
    means.train(points)
    return np.asarray(means.centroids)


def _blocks(homes: Indices, centres: Matrix) -> list[Indices]:
    """Deal the queries into blocks by region, which brings many visitors to a cell at once."""
    n_blocks = min(8 * math.ceil(len(homes) / (8 * 30 * len(centres))), len(homes), len(centres))
    regions = faiss.knn(centres, _means(centres, n_blocks), 1)[1][:, 0]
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

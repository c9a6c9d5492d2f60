"""A graph times a few dense columns, faster than in SciPy or BLAS.

A sparse graph meets the columns in panels as wide as a vector register, which holds a row's sum.
A dense graph is read once and in place, where BLAS would first copy it into blocks.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from scipy import sparse

from jointgraph.arrays import Graph, Indices, Matrix, Vector
from jointgraph.compiled import compiled, unsigned

_REGISTER_BYTES = 32
_FEW_COLUMNS = 16


def panels(
    X: Matrix, dtype: np.dtype, n_rows: int, most: int = 1
) -> Iterator[tuple[slice, Matrix]]:
    """Yield some columns of X, and their copy in a panel of `n_rows` that zeros fill up.

    A panel is as wide as one register, or as up to `most` of them.
    """
    lanes = _REGISTER_BYTES // dtype.itemsize
    for first in range(0, X.shape[1], most * lanes):
        width = min(most * lanes, X.shape[1] - first)
        panel = np.zeros((n_rows, width + -width % lanes), dtype)
        panel[: len(X), :width] = X[:, first : first + width]
        yield slice(first, first + width), panel


def multiplier(W: Graph, dtype: np.dtype) -> Callable[[Matrix, Matrix], None]:
    """Return a function of two panels that sets the second to the CSR matrix W times the first."""
    parts = unsigned(W.indptr), unsigned(W.indices), np.ascontiguousarray(W.data, dtype)
    return lambda panel, out: _multiply(*parts, panel, out)


def product(W: Graph, X: Matrix) -> Matrix:
    """Return W @ X in the precision of X."""
    if W.shape[1] != len(X):
        raise ValueError(f"A graph of the shape {W.shape} does not fit {len(X)} points.")
    out = np.empty((W.shape[0], X.shape[1]), X.dtype)
    if sparse.issparse(W):
        multiply = multiplier(W.tocsr(), X.dtype)
        for columns, panel in panels(X, X.dtype, len(X), most=4):  # which stay in the cache
            multiply(panel, part := np.empty((len(out), panel.shape[1]), X.dtype))
            out[:, columns] = part[:, : columns.stop - columns.start]
    elif X.shape[1] <= _FEW_COLUMNS:
        _multiply_dense(np.ascontiguousarray(W, X.dtype), np.ascontiguousarray(X.T), out)
    else:
        np.matmul(W.astype(X.dtype, copy=False), X, out=out)
    return out


@compiled
def _multiply_dense(W: Matrix, columns: Matrix, out: Matrix) -> None:
    """Four rows meet two columns at a time. At the edges, the last row or column repeats."""
    last_row, last_column = out.shape[0] - 1, out.shape[1] - 1
    for i in range(0, len(W), 4):
        j, k, m = min(i + 1, last_row), min(i + 2, last_row), min(i + 3, last_row)
        p, q, r, s = W[i], W[j], W[k], W[m]
        for c in range(0, len(columns), 2):
            d = min(c + 1, last_column)
            x, y = columns[c], columns[d]
            px = py = qx = qy = rx = ry = sx = sy = W.dtype.type(0)
            for t in range(len(x)):
                px, py = px + p[t] * x[t], py + p[t] * y[t]
                qx, qy = qx + q[t] * x[t], qy + q[t] * y[t]
                rx, ry = rx + r[t] * x[t], ry + r[t] * y[t]
                sx, sy = sx + s[t] * x[t], sy + s[t] * y[t]
            out[i, c], out[j, c], out[k, c], out[m, c] = px, qx, rx, sx
            out[i, d], out[j, d], out[k, d], out[m, d] = py, qy, ry, sy


@compiled
def _multiply(starts: Indices, others: Indices, weights: Vector, X: Matrix, out: Matrix) -> None:
    width, lanes = X.shape[1], _REGISTER_BYTES // X.itemsize
    arrays = others, weights, X, out
    for i in range(len(starts) - 1):
        a, b = np.intp(starts[i]), np.intp(starts[i + 1])
        for first in range(0, width, lanes):
            _sum_rows(arrays, (width, first, i, a, b))


@intrinsic
def _sum_rows(_: Any, arrays: Any, numbers: Any) -> Any:
    """Set out[i] to weights[a:b] @ X[others[a:b]], in one register's columns from `first` on.

    numba would not vectorise so short a row by itself.
    """
    dtype = arrays[1].dtype

    def emit(context: Any, code: Any, signature: Any, values: list[Any]) -> None:
        others, weights, X, out = (
            context.make_array(kind)(context, code, value).data
            for kind, value in zip(arrays, cgutils.unpack_tuple(code, values[0]), strict=True)
        )
        width, first, i, a, b = cgutils.unpack_tuple(code, values[1])
        row = ir.VectorType(context.get_value_type(dtype), 8 * _REGISTER_BYTES // dtype.bitwidth)

        def place(matrix: Any, number: Any) -> Any:
            entry = code.gep(matrix, [code.add(code.mul(number, width), first)])
            return code.bitcast(entry, row.as_pointer())

        total = cgutils.alloca_once_value(code, row(None))
        with cgutils.for_range_slice(code, a, b, a.type(1)) as (edge, _):
            j = code.zext(code.load(code.gep(others, [edge])), a.type)
            weight, repeated = code.load(code.gep(weights, [edge])), row(None)
            for lane in range(row.count):
                repeated = code.insert_element(repeated, weight, a.type(lane))
            term = code.fmul(repeated, code.load(place(X, j), align=1))
            code.store(code.fadd(code.load(total), term), total)
        code.store(code.load(total), place(out, i), align=1)

    return types.void(arrays, numbers), emit

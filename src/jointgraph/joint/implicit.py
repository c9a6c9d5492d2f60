"""The W step and Label Spreading as torch layers, differentiated at their solutions.

Both solvers run on the CPU. Each backward pass is one sparse linear solve, whatever number of
iterations the forward pass took.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import torch
from scipy import sparse

from jointgraph.arrays import Graph, Matrix
from jointgraph.classifiers.shifted_cg import solve_shifted
from jointgraph.graphs.log_degree import LogDegreeGraph
from jointgraph.graphs.solver.hessian import solve_hessian
from jointgraph.graphs.solver.pairs import Pairs

TOLERANCE = 1e-6


@dataclass(frozen=True)
class Edges:
    """The pairs i < j that a solved graph joins. No other pair has a gradient."""

    solution: LogDegreeGraph
    upper: Graph
    i: torch.Tensor
    j: torch.Tensor

    @classmethod
    def of(cls, solution: LogDegreeGraph, device: torch.device) -> Self:
        upper = sparse.triu(solution.weights, format="csr")
        i, j = (torch.from_numpy(end.astype(np.int64)).to(device) for end in upper.tocoo().coords)
        return cls(solution, upper, i, j)


def edge_distances(embedding: torch.Tensor, edges: Edges) -> torch.Tensor:
    """Return Z on the edges: squared distances over their mean across all pairs."""
    differences = embedding.index_select(0, edges.i) - embedding.index_select(0, edges.j)
    return (differences * differences).sum(dim=1) / (2 * embedding.var(dim=0).sum())


def log_degree_weights(z: torch.Tensor, edges: Edges) -> torch.Tensor:
    """Return the edges' weights as a function of `z`, the distances that they were solved for."""
    return _LogDegree.apply(z, edges)


def spread(w: torch.Tensor, edges: Edges, Y: Matrix, trade_off: torch.Tensor) -> torch.Tensor:
    """Return (I − aS)⁻¹ Y, as a function of the edges' weights and the trade-off a."""
    degrees = w.new_zeros(len(Y)).index_add(0, edges.i, w).index_add(0, edges.j, w)
    s = w * (degrees[edges.i] * degrees[edges.j]).rsqrt()
    return _Spread.apply(s, trade_off, edges, Y)


class _LogDegree(torch.autograd.Function):
    """With A summing over each point's edges, the optimum has w = (Aᵀλ − 2z) / 4β and Aw = 1/λ.

    Differentiating both gives H dλ = 2A dz, where H = AAᵀ + diag(4β/λ²) is the dual's Hessian
    times 4β. So a gradient g in w becomes (AᵀH⁻¹Ag − g) / 2β in z.
    """

    @staticmethod
    def forward(context: Any, z: torch.Tensor, edges: Edges) -> torch.Tensor:
        context.pairs = Pairs(edges.upper.indptr, edges.upper.indices, _array(z))
        context.solution = edges.solution
        return z.new_tensor(edges.upper.data)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None]:
        pairs, beta, g = context.pairs, context.solution.beta, _array(gradient)
        curvature = 4 * beta / context.solution.multipliers**2
        u = solve_hessian(pairs, np.ones(len(pairs)), curvature, pairs.degrees(g), TOLERANCE)
        return gradient.new_tensor((pairs.sums(u) - g) / (2 * beta)), None


class _Spread(torch.autograd.Function):
    """For F = (I − aS)⁻¹ Y and U = (I − aS)⁻¹ G, a gradient G in F becomes UFᵀ in aS."""

    @staticmethod
    def forward(
        context: Any, s: torch.Tensor, trade_off: torch.Tensor, edges: Edges, Y: Matrix
    ) -> torch.Tensor:
        upper = sparse.csr_array(
            (_array(s), edges.upper.indices, edges.upper.indptr), (len(Y),) * 2
        )
        context.S, context.edges = upper + upper.T, edges
        F = _solve(context.S, Y, trade_off)
        context.save_for_backward(s, trade_off, F)
        return F

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        (s, trade_off, F), i, j = context.saved_tensors, context.edges.i, context.edges.j
        U = _solve(context.S, _array(gradient), trade_off)
        on_edges = (U[i] * F[j] + U[j] * F[i]).sum(dim=1)
        return trade_off * on_edges, s @ on_edges, None, None


def _solve(S: Graph, Y: Matrix, trade_off: torch.Tensor) -> torch.Tensor:
    (F,), _ = solve_shifted(S, Y, [trade_off.item()], TOLERANCE)
    return trade_off.new_tensor(np.ascontiguousarray(F))


def _array(tensor: torch.Tensor) -> Matrix:
    return tensor.detach().cpu().double().numpy()

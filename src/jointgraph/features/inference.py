"""Run a pretrained network fast, with float32's results.

On a CPU, each thread takes a batch of its own. That beats sharing out each product among the
threads, and a row's digits then do not depend on how many there are.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from jointgraph.arrays import Indices, Matrix
from jointgraph.features.progress import progress
from jointgraph.threads import in_parallel, limit_threads

CPU_TOKENS, ACCELERATOR_TOKENS = 1024, 32_768
"""In a batch. A CPU is fastest while the activations stay in its cache."""


def frozen(network: Any) -> Any:
    """Hand the linear layers from MKL, which is tuned for Intel alone, to torch's oneDNN."""
    import torch

    for layer in network.eval().modules() if torch.backends.mkl.is_available() else ():
        is_plain = type(layer) is torch.nn.Linear and layer.weight.dtype == torch.float32
        if is_plain and layer.weight.is_cpu:
            weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), CPU_TOKENS)
            layer.forward = partial(_linear, torch.ops.mkldnn._linear_pointwise, weight, layer.bias)
    return network


def _linear(product: Callable[..., Any], weight: Any, bias: Any, inputs: Any) -> Any:
    return product(inputs, weight, bias, "none", [], "")


def in_batches(
    encode: Callable[[Indices], Matrix], lengths: Sequence[int], device: Any, quiet: bool = False
) -> Matrix:
    """Encode each text, among texts with as many tokens, so that nothing is padded."""
    is_cpu, counts, batches = device.type == "cpu", np.asarray(lengths), []
    for length in np.unique(counts):
        rows = np.flatnonzero(counts == length)
        size = max((CPU_TOKENS if is_cpu else ACCELERATOR_TOKENS) // max(length, 1), 1)
        batches += np.array_split(rows, -(-len(rows) // size))

    def counted(rows: Indices) -> Matrix:
        bar.update(len(rows))
        return encode(rows)

    bar = progress("Encoding texts", len(lengths), quiet=quiet)
    with bar, limit_threads(None if is_cpu else 1):
        found = in_parallel(counted, batches, None)
    return np.concatenate(found)[np.argsort(np.concatenate(batches))]

"""Loops that NumPy cannot fuse, compiled by numba at their first call and kept on disk.

numba's own cache is an index beside numbered files, and the two fall out of step when a write
fails or two jobs write at once. Here each compiled loop is one file, named by all that it depends
on and checked before use. Any trouble with it means compiling again.
"""

import inspect
import json
import marshal
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from numbers import Number
from pathlib import Path
from typing import Any, TypeVar

import llvmlite
import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from jointgraph.arrays import Indices
from jointgraph.files import atomic

Loop = TypeVar("Loop", bound=Callable[..., Any])

# Sums may be reordered, as BLAS reorders them. Infinities and NaN keep their meaning.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract"}}


def compiled(loop: Loop) -> Loop:
    """The loop checks no bounds, and lets other threads run."""
    dispatcher = numba.njit(loop, **_OPTIONS)
    with suppress(Exception):  # no folder is writable, so each process compiles for itself
        dispatcher._cache = _Cache(loop)
    return dispatcher


def unsigned(indices: Indices) -> Indices:
    """Return one type of index for all loops, which spares them the test for a negative one."""
    return np.ascontiguousarray(indices, np.int32).view(np.uint32)


class _Cache(FunctionCache):
    """numba chooses the folder, and turns machine code into bytes and back."""

    def __init__(self, loop: Callable[..., Any]) -> None:
        super().__init__(loop)
        self._loop, self._source = loop, Path(inspect.getfile(loop)).read_bytes()

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # all that loading needs of `refresh`, which takes 0.2 s
        with suppress(Exception):
            path = self._path(signature, context.codegen())
            checksum, _, content = path.read_bytes().partition(b"\n")
            if checksum == _checksum(path, content):
                return self._impl.rebuild(context, pickle.loads(content))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):
            if self._impl.check_cachable(result):
                path, content = self._path(signature, result.codegen), dumps(result._reduce())
                with atomic(path) as partial:
                    partial.write_bytes(_checksum(path, content) + b"\n" + content)

    def _path(self, signature: Any, codegen: Any) -> Path:
        code = self._source, _loaded_code(self._loop), signature
        options = json.dumps(_OPTIONS, default=sorted), numba.config.OPT, numba.config.BOUNDSCHECK
        versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
        key = repr([code, options, versions, codegen.magic_tuple()])  # the last is the processor
        name = f"{self._loop.__name__}-{sha256(key.encode()).hexdigest()[:32]}.nbc"
        return Path(self.cache_path, name)


def _checksum(path: Path, content: bytes) -> bytes:
    return sha256(path.name.encode() + content).hexdigest().encode()


def _loaded_code(loop: Any) -> list[Any]:
    """Return a loop's bytecode, with the loops, intrinsics and constants that it names.

    The source alone would miss those from other files, and an edit made during the import.
    """
    named = [loop.__globals__.get(name) for name in loop.__code__.co_names]
    return [
        marshal.dumps(loop.__code__, 2),  # later formats vary with reference counts
        [_loaded_code(value.__wrapped__) for value in named if hasattr(value, "__wrapped__")],
        [pickle.dumps(value) for value in named if isinstance(value, Number | tuple | np.ndarray)],
    ]

"""Write files whole or not at all, and read them back without pickle."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from jointgraph.arrays import Graph
from jointgraph.errors import InputError

_DAMAGED = "is damaged or cut short ({}). Copy it again, or delete it and make it again."


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path, which becomes `path` only if the block finishes."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{os.getpid()}-{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def digest(path: Path, algorithm: str = "sha256") -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()


def folder_fingerprint(path: Path, of_file: Callable[[Path], str]) -> str:
    """Return what `of_file` says of a file, or for a folder a hash of all its names and those."""
    if not path.is_dir():
        return of_file(path)
    parts = "".join(
        f"{each.name} {folder_fingerprint(each, of_file)}" for each in sorted(path.iterdir())
    )
    return f"sha256:{hashlib.sha256(os.fsencode(parts)).hexdigest()}"


def write_text(path: str | Path, text: str) -> None:
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="")


def write_json(path: str | Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=1, ensure_ascii=False) + "\n")


def read_json(path: str | Path) -> Any:
    try:
        return json.loads(Path(path).read_text(encoding="utf-8"))
    except ValueError as error:
        raise InputError(f"{path} {_DAMAGED.format(error)}") from None


def write_arrays(path: str | Path, arrays: Mapping[str, Any], *, compress: bool = False) -> None:
    save = np.savez_compressed if compress else np.savez
    with atomic(path) as partial, partial.open("wb") as file:
        save(file, allow_pickle=False, **arrays)


class Arrays(dict[str, Any]):
    path: str | Path
    """Where they were read, for messages."""


def read_arrays(path: str | Path, prefixes: tuple[str, ...] = ()) -> Arrays:
    """Read all the arrays, or those whose names start with one of `prefixes`."""
    with opened_arrays(path, _DAMAGED, prefixes) as stored:
        arrays = Arrays({name: stored[name] for name in stored if name.startswith(prefixes or "")})
    arrays.path = path
    return arrays


@contextmanager
def opened_arrays(path: str | Path, fault: str, prefixes: tuple[str, ...] = ()) -> Iterator[Any]:
    """Yield an .npz file's arrays. Any error meanwhile is the file's `fault`, with {} for it."""
    with Path(path).open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
                # NumPy stops where an array's header says, which may be before its checksum.
                for name in (archive := ZipFile(file)).namelist():
                    with archive.open(name) as member:
                        while name.startswith(prefixes or "") and member.read(1 << 20):
                            pass
                yield arrays
        except MemoryError:
            raise
        except Exception as error:  # zipfile has a kind of error for each byte that can be wrong
            cause = repr(str(error) or type(error).__name__)[1:-1][:120]
            raise InputError(f"{path} {fault.format(cause)}") from None


def pack_graph(name: str, graph: Graph | None) -> dict[str, Any]:
    """Return a graph as plain arrays, for `write_arrays`."""
    from scipy import sparse  # the Snakefile does without it

    if graph is None:
        return {}
    W = sparse.csr_array(graph)
    return {f"{name}/data": W.data, f"{name}/indices": W.indices, f"{name}/indptr": W.indptr}


def unpack_graph(name: str, arrays: Mapping[str, Any]) -> Graph | None:
    from scipy import sparse

    if f"{name}/data" not in arrays:
        return None
    data, indices, indptr = (arrays[f"{name}/{part}"] for part in ("data", "indices", "indptr"))
    return sparse.csr_array((data, indices, indptr), shape=(len(indptr) - 1,) * 2)

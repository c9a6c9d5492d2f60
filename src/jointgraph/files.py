"""Write files whole or not at all, and read them back without pickle."""

import json
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from jointgraph.arrays import Graph
from jointgraph.errors import InputError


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


def write_text(path: str | Path, text: str) -> None:
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="")


def write_json(path: str | Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=1, ensure_ascii=False) + "\n")


def read_json(path: str | Path) -> Any:
    with reading_result(path):
        return json.loads(Path(path).read_text(encoding="utf-8"))


def write_arrays(path: str | Path, arrays: Mapping[str, Any], *, compress: bool = False) -> None:
    save = np.savez_compressed if compress else np.savez
    with atomic(path) as partial, partial.open("wb") as file:
        save(file, allow_pickle=False, **arrays)


def read_arrays(path: str | Path, prefixes: tuple[str, ...] = ()) -> dict[str, Any]:
    """Read all the arrays, or those whose names start with one of `prefixes`."""
    with reading_result(path), Path(path).open("rb") as file:
        arrays = np.load(file, allow_pickle=False)
        return {name: arrays[name] for name in arrays if name.startswith(prefixes or "")}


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


def pack_fields(name: str, part: Any) -> dict[str, Any]:
    """Return the fields of a dataclass, the items of a mapping or nothing, each under `name/`."""
    items = {f.name: getattr(part, f.name) for f in fields(part)} if is_dataclass(part) else part
    return {f"{name}/{key}": value for key, value in (items or {}).items()}


def unpack_fields(name: str, values: Mapping[str, Any], kind: Callable[..., Any] = dict) -> Any:
    """Return a `kind` of the fields under `name/`, or None if there are none."""
    found = {k.removeprefix(f"{name}/"): v for k, v in values.items() if k.startswith(f"{name}/")}
    return kind(**found) if found else None


@contextmanager
def reading_result(path: str | Path) -> Iterator[None]:
    """Turn a failure to parse a file that a job wrote into advice."""
    try:
        yield
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{path} is damaged or cut short. Delete it, and run again with it as a target."
        ) from error

"""Read Python modules without importing them: what they import, and what a function takes."""

import ast
import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import jointgraph
from jointgraph.files import digest, folder_fingerprint

_LIBRARY = Path(jointgraph.__file__).parent
LIBRARY_PARENT = _LIBRARY.parent
LARGEST_HASHED_FILE = 64 << 20
"""Every start of Snakemake reads the files, so a larger one goes by its size and date."""


@dataclass(frozen=True)
class Signature:
    names: frozenset[str]
    required: frozenset[str]
    open_ended: bool
    """Whether it takes **kwargs."""
    annotations: dict[str, ast.expr]
    file: Path

    def allowed(self, name: str) -> set[Any]:
        """Return the types and literal values in an annotation; empty if it has others too."""
        allowed = set(_alternatives(self.file, self.annotations.get(name)))
        return set() if object in allowed else allowed


@cache
def fingerprint(*files: Path) -> str:
    """Hash the code of `files`, and of all that they import from this library or the user's folder.

    Comments, docstrings and layout do not count, so that editing them reruns nothing. The data
    files and templates that lie beside the library's modules do.
    """
    seen = with_imports(*files)
    folders = {file.parent for file in seen if _LIBRARY in file.parents[1:]}
    digests = [*map(_digest, seen), *map(_data_digest, folders)]
    return hashlib.sha256("".join(sorted(digests)).encode()).hexdigest()[:16]


def with_imports(*files: Path) -> set[Path]:
    seen: set[Path] = set()
    pending = list(files)
    while pending:
        if (file := pending.pop()) not in seen:
            seen.add(file)
            pending.extend(_imported_files(file))
    return seen


@cache
def stamp(path: Path) -> str:
    """Return what changes when a file or folder is replaced, even by one with an older date."""
    return folder_fingerprint(path, _file_stamp)


def _file_stamp(path: Path) -> str:
    if (status := path.stat()).st_size > LARGEST_HASHED_FILE:
        return f"{status.st_size} {status.st_mtime_ns}"
    return digest(path)[:16]


@cache
def _data_digest(folder: Path) -> str:
    """The compiled loops in __pycache__ appear as jobs run, and must not make them stale."""
    paths = (path for path in sorted(folder.rglob("[!.]*")) if "__pycache__" not in path.parts)
    return "".join(stamp(path) for path in paths if path.is_file() and ".py" not in path.name)


def signature(file: Path, function: str) -> Signature | None:
    """Return the parameters of a top-level `def` that the file has or imports, or else None."""
    file, node = _definition(file, function)
    if not isinstance(node, ast.FunctionDef):
        return None
    positional, keywords = node.args.args, node.args.kwonlyargs
    required = positional[: len(positional) - len(node.args.defaults)]
    required += [a for a, d in zip(keywords, node.args.kw_defaults, strict=True) if not d]
    return Signature(
        names=frozenset(argument.arg for argument in positional + keywords),
        required=frozenset(argument.arg for argument in required),
        open_ended=node.args.kwarg is not None,
        annotations={a.arg: a.annotation for a in positional + keywords if a.annotation},
        file=file,
    )


def _definition(file: Path, name: str) -> tuple[Path, ast.AST | None]:
    """Follow imports to a top-level name's `def`, or to the value that it is assigned."""
    for node in _tree(file).body:
        match node:
            case ast.ImportFrom(module=str(module), level=0):
                names = {alias.asname or alias.name: alias.name for alias in node.names}
                if name in names and (home := module_file(module)) and home != file:
                    return _definition(home, names[name])
            case ast.FunctionDef() if node.name == name:
                return file, node
            case ast.Assign(targets=[ast.Name(id=n)]) | ast.AnnAssign(target=ast.Name(id=n)):
                if n == name:
                    return file, node.value
    return file, None


def _alternatives(file: Path, annotation: ast.AST | None) -> Iterator[Any]:
    """Yield int, float and literal values, and `object` for whatever else is allowed."""
    match annotation:
        case ast.Name(id="int" | "float" as number):
            yield int if number == "int" else float
        case ast.Name(id=alias):
            home, value = _definition(file, alias)
            yield from _alternatives(home, value if isinstance(value, ast.Subscript) else None)
        case ast.BinOp(left=left, right=right):
            yield from (*_alternatives(file, left), *_alternatives(file, right))
        case ast.Subscript(value=ast.Name(id="Literal")):
            yield from (n.value for n in ast.walk(annotation) if isinstance(n, ast.Constant))
        case ast.Subscript(value=ast.Name(id="Sequence" | "list" | "Iterable"), slice=item):
            yield from _alternatives(file, item)
        case ast.Constant(value=None):
            pass
        case _:
            yield object


def module_file(module: str, *, installed: bool = True) -> Path | None:
    """Find a module in this library, in the working folder or, if allowed, among the packages."""
    if module.partition(".")[0] == "jointgraph":
        roots = [LIBRARY_PARENT]
    else:
        roots = [Path.cwd(), *(map(Path, sys.path) if installed else ())]
    return _first_file(root.joinpath(*module.split(".")) for root in roots)


def own_modules(*files: Path) -> dict[str, Path]:
    """Return the user's modules among `files` and their imports, by their `_module_path`."""
    own = [file for file in with_imports(*files) if _LIBRARY not in file.parents]
    return {_module_path(file): file for file in sorted(own)}


def _module_path(file: Path) -> str:
    """Return a module's path from where it is imported, which is the same on every machine."""
    roots = [root for root in (Path.cwd(), *map(Path, sys.path)) if root in file.parents]
    return min((file.relative_to(root).as_posix() for root in roots), key=len, default=file.name)


def _first_file(stems: Iterable[Path]) -> Path | None:
    files = (file for stem in stems for file in (stem / "__init__.py", Path(f"{stem}.py")))
    return next((file for file in files if file.is_file()), None)


@cache
def _imported_files(file: Path) -> list[Path]:
    return [found for found in _imports(file) if found]


def _imports(file: Path) -> Iterator[Path | None]:
    for node in ast.walk(_tree(file)):
        match node:
            case ast.Import(names=names):
                yield from (module_file(alias.name, installed=False) for alias in names)
            case ast.ImportFrom(module=module, names=names, level=level):
                base = module.split(".") if module else []
                for parts in [base, *([*base, alias.name] for alias in names)]:
                    if level:
                        yield _first_file([file.parents[level - 1].joinpath(*parts)])
                    else:
                        yield module_file(".".join(parts), installed=False)
            case ast.Call(func=ast.Name("import_module") | ast.Attribute(attr="import_module")):
                named = (each.value for each in node.args[:1] if isinstance(each, ast.Constant))
                yield from (module_file(str(name), installed=False) for name in named)
            case ast.Constant(value=str(text)) if re.fullmatch(r"\w[\w.]{0,200}:\w+", text):
                yield module_file(text.partition(":")[0], installed=False)  # module:function


@cache
def _tree(file: Path) -> ast.Module:
    return ast.parse(file.read_bytes(), filename=str(file))


@cache
def _digest(file: Path) -> str:
    tree = _tree(file)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [statement for statement in node.body if not _is_docstring(statement)]
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest()


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)

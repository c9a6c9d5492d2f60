"""Lay a study's config over the defaults, and catch the mistakes that loading YAML hides."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any

import yaml

from jointgraph.errors import InputError
from jointgraph.files import write_text
from jointgraph.tables.text import decode

LOADER: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def layered(workflow_dir: Path, *overlays: dict[str, Any]) -> dict[str, Any]:
    """Return the catalog and the default config, with each overlay laid over them in turn."""
    from snakemake.utils import update_config  # slow, and `jointgraph run` does without

    defaults = [*sorted(workflow_dir.glob("catalog/*.yaml")), workflow_dir.parent / "config.yaml"]
    config: dict[str, Any] = {}
    for path in defaults:
        layer = read_config(path)
        if path.name == "benchmarks.yaml":
            _give_way(layer["catalog"], overlays)
        update_config(config, layer)
    for layer in overlays:
        update_config(config, layer)
    return config


def _give_way(catalog: dict[str, Any], overlays: Sequence[dict[str, Any]]) -> None:
    """Drop what an overlay defines anew. A user's own `cora` must not inherit our files."""
    for overlay, (kind, entries) in product(overlays, catalog.items()):
        for name in list(entries):
            with suppress(KeyError, TypeError):  # absent, or malformed, which the schema reports
                if {"function", "url"} & set(overlay["catalog"][kind][name]):
                    del entries[name]


def read_config(path: Path) -> dict[str, Any]:
    text, _ = decode(path.read_bytes(), str(path))
    try:
        _refuse_repeated_keys(path, yaml.compose(text, LOADER))
        config = yaml.load(text, LOADER)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        cause = ", ".join(filter(None, [error.context, error.problem]))
        raise InputError(f"{path}{line} is not valid YAML: {cause}.") from error
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from error
    if not isinstance(config, dict):
        raise InputError(f"{path} must hold keys and values, such as `seeds: [0, 1]`.")
    return config


def in_utf8(path: Path) -> Path:
    """Check a config that Snakemake is to read, and copy it if it is in another encoding."""
    read_config(path)
    text, _ = decode(content := path.read_bytes(), str(path))
    if text.encode() == content:
        return path
    copy = Path(".snakemake/configs", hashlib.sha256(content).hexdigest()[:16], path.name)
    write_text(copy, text)
    return copy


def _refuse_repeated_keys(path: Path, root: yaml.Node | None) -> None:
    """YAML's loader would keep a repeated key's last value, and drop the others silently."""
    pending, visited = [root], set()
    while pending:
        if not isinstance(node := pending.pop(), yaml.MappingNode) or node in visited:
            continue
        visited.add(node)
        lines: dict[str, int] = {}
        for key, value in node.value:
            name, line = str(key.value), key.start_mark.line + 1
            if name in lines:
                raise InputError(
                    f"{path} sets {name!r} on line {lines[name]} and again on line {line}. "
                    "Keep one, or merge the two."
                )
            lines[name] = line
            pending.append(value)

"""Catch the mistake that loading a YAML file hides."""

from collections.abc import Iterable
from pathlib import Path

import yaml

from jointgraph.errors import InputError


def refuse_repeated_keys(paths: Iterable[Path | str]) -> None:
    """YAML's loader would keep a repeated key's last value, and drop the others silently."""
    for path in map(Path, paths):
        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        pending, visited = [yaml.compose(path.read_bytes(), loader)], set()
        while pending:
            node = pending.pop()
            if isinstance(node, yaml.MappingNode) and node not in visited:
                visited.add(node)
                _check_mapping(path, node)
                pending += [value for _, value in node.value]


def _check_mapping(path: Path, mapping: yaml.MappingNode) -> None:
    lines: dict[str, int] = {}
    for key, _ in mapping.value:
        name, line = str(key.value), key.start_mark.line + 1
        if name in lines:
            raise InputError(
                f"{path} sets {name!r} on line {lines[name]} and again on line {line}. "
                "Keep one, or merge the two."
            )
        lines[name] = line

"""Lay a study's config over the defaults, and catch the mistakes that loading YAML hides."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from jointgraph.errors import InputError
from jointgraph.files import write_text
from jointgraph.study.planning.source_code import module_file, signature
from jointgraph.tables.text import decode

LOADER: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
NULL_WORDS = ("null", "None")
NAMING_KEYS = ("label", "unlabeled_marker", "column", "study", "dataset")
"""A bare None is Python's word for null, except after these, where it can only be a name."""


def layered(workflow_dir: Path, *overlays: dict[str, Any]) -> dict[str, Any]:
    """Return the catalog and the default config, with each overlay laid over them in turn."""
    built_in = _merged(*map(read_config, sorted(workflow_dir.glob("catalog/*.yaml"))))
    configs = [read_config(workflow_dir.parent / "config.yaml"), *overlays]
    own, merged = _merged(*configs), _merged(built_in, *configs)
    for kind, entries in built_in["catalog"].items():
        for name in list(entries):
            # Absent, or malformed, which the later checks report if it matters.
            with suppress(LookupError, TypeError, AttributeError, SyntaxError):
                pair = own["catalog"][kind][name], merged["catalog"][kind][name]
                changes = [each.get(kind) for each in built_in["catalog"]["datasets"].values()]
                changes = [each for each in changes if isinstance(each, dict) and name in each]
                if _replaces_built_in(f"catalog.{kind}.{name}", *pair, bool(changes)):
                    for table in entries, *changes:
                        del table[name]
    return _merged(built_in, *configs)


def _replaces_built_in(
    place: str, own: dict[str, Any], merged: dict[str, Any], data_sets_change_it: bool
) -> bool:
    """Tell a user's own catalog entry from a change to the built-in entry of the same name.

    `own` is what the configs say, and `merged` is that laid over the built-in entry.
    """
    if not any(own.get(key) for key in ("function", "url", "view")):
        return False
    others = [f"`{key}`" for key in merged if merged[key] != own.get(key) and key != "label"]
    if (others or data_sets_change_it) and _fits_built_in(own, merged):
        raise InputError(
            f"{place} replaces a built-in entry, but would also fit that entry's "
            f"{', '.join(others) or 'changes for some data sets'}, so it is unclear what is meant. "
            "Give it another name, or write those keys out, with null for any that you do not want."
        )
    return True


def _fits_built_in(own: dict[str, Any], merged: dict[str, Any]) -> bool:
    given, together = _arguments(own), _arguments(merged)
    inherited = {name for _, name in together - given}
    if merged.get("view"):  # it has no function and no arguments of its own
        return bool(own.get("view")) and not inherited
    if inherited & {name for _, name in given}:  # such as `k` in our grid and in their settings
        return False
    module, _, function = (own.get("function") or "").partition(":")
    takes = function and (file := module_file(module)) and signature(file, function)
    return not takes or takes.open_ended or inherited <= takes.names


def _arguments(entry: dict[str, Any]) -> set[tuple[str, str]]:
    parts = {part: entry.get(part) or {} for part in ("files", "settings", "grid")}
    return {(part, name) for part in parts for name in parts[part] if parts[part][name] is not None}


def with_nulls(config: dict[str, Any], files: list[Path], typed: dict[str, Any]) -> dict[str, Any]:
    """Check the `files` of Snakemake's config, and restore the nulls that it has read as text.

    They are each bare None in a file, and each null or None in `typed`, the values of --config.
    """

    def restored(loaded: Any, source: Any, nulls: tuple[Any, ...]) -> Any:
        if isinstance(loaded, dict) and isinstance(source, dict):
            return loaded | {
                k: restored(loaded[k], source[k], nulls) for k in loaded.keys() & source
            }
        return None if loaded in NULL_WORDS and source in nulls else loaded

    config = restored(config, _merged(*map(read_config, files)), (None,))
    return restored(config, typed, NULL_WORDS)


def with_guessed_nulls(config: dict[str, Any]) -> dict[str, Any]:
    """For an importing workflow's config, of which nobody knows what stood in quotes."""
    nulls = [key for key in config if config[key] in NULL_WORDS and key not in NAMING_KEYS]
    inner = {key: with_guessed_nulls(x) for key, x in config.items() if isinstance(x, dict)}
    return config | inner | dict.fromkeys(nulls)


def _merged(*layers: dict[str, Any]) -> dict[str, Any]:
    from snakemake.utils import update_config  # slow, and `jointgraph run` does without

    config: dict[str, Any] = {}
    for layer in layers:
        update_config(config, layer)
    return config


def read_config(path: Path) -> dict[str, Any]:
    text, _ = decode(path.read_bytes(), str(path))
    try:
        root = yaml.compose(text, LOADER)
        for mapping in _mappings(root):
            _refuse_repeated_keys(path, mapping)
            for key, value in mapping.value:
                if value.value == "None" and not value.style and key.value not in NAMING_KEYS:
                    value.tag = "tag:yaml.org,2002:null"
        config = root and LOADER("").construct_document(root)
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


def _mappings(root: yaml.Node | None) -> Iterator[yaml.MappingNode]:
    pending, visited = [root], set()
    while pending:
        if isinstance(node := pending.pop(), yaml.MappingNode) and node not in visited:
            visited.add(node)
            pending += [value for _, value in node.value]
            yield node


def _refuse_repeated_keys(path: Path, mapping: yaml.MappingNode) -> None:
    """YAML's loader would keep a repeated key's last value, and drop the others silently."""
    lines: dict[str, int] = {}
    for key, _ in mapping.value:
        name, line = str(key.value), key.start_mark.line + 1
        if name in lines:
            raise InputError(
                f"{path} sets {name!r} on line {lines[name]} and again on line {line}. "
                "Keep one, or merge the two."
            )
        lines[name] = line

"""Tell a user's own catalog entry from a change to the built-in entry of the same name."""

from typing import Any

from jointgraph.errors import InputError
from jointgraph.study.planning.source_code import module_file, signature

ARGUMENTS = ("files", "settings", "grid")


def replaces_built_in(
    place: str, own: dict[str, Any], merged: dict[str, Any], data_sets_change_it: bool
) -> bool:
    """`own` is what the configs say, and `merged` is that laid over the built-in entry."""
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
    parts = {part: entry.get(part) or {} for part in ARGUMENTS}
    return {(part, name) for part in parts for name in parts[part] if parts[part][name] is not None}

"""The options that a round keeps from the one before it."""

import logging
from dataclasses import replace
from typing import Any

from jointgraph.labeling.reading.options import USAGES, Options
from jointgraph.tables.table import Table, name_key

log = logging.getLogger(__name__)

ROLES = ("text", "numeric", "category", "ignore", "hint")
_OF_TEXT = ("vectors", "encoder", "encoder_prompt", "encoder_revision")
_OF_IMAGES = ("image", "image_encoder", "image_folder")
_OF_FEATURES: tuple[str, ...] = (*ROLES, *_OF_TEXT, "label", "classes", "links", "id", "group")
_OF_FEATURES += ("image", "image_encoder", "balanced", "link_columns", "tune", "rules")
_OF_FEATURES += ("multi_label",)


def after(options: Options, earlier: Options, table: Table) -> Options:
    """Fill in from the earlier options. A column that is named now loses its earlier role."""
    unset = (name for name, value in options.remembered.items() if value in (None, []))
    kept = {name: value for name in unset if (value := getattr(earlier, name)) is not None}
    if options.vectors or options.encoder not in (None, earlier.encoder):
        kept = {name: kept[name] for name in kept if name not in _OF_TEXT}
    if kept.pop("found_tags", None) or name_key(options.label) != name_key(earlier.label):
        kept.pop("multi_label", None)
    if options.vectors:
        kept.pop("tune", None)
    if options.links is not None and str(options.links) != earlier.links:
        kept.pop("link_columns", None)
    named = [
        options.label,
        options.id or options.label,
        options.group or options.label,
        *filter(None, [options.image]),
        *(name for role in ROLES for name in getattr(options, role)),
    ]
    free = {*map(name_key, table.columns)} - {*map(name_key, named)}
    shown = free | {name_key(options.id or "")}  # a picture's path may be the id too
    if name_key(kept.get("group", "")) not in free:
        kept.pop("group", None)
    old_image = name_key(earlier.image or "")
    if old_image != name_key(options.image or "-") and (options.image or old_image not in shown):
        kept = {name: kept[name] for name in kept if name not in _OF_IMAGES}
    for role in ROLES:
        kept[role] = [name for name in getattr(earlier, role) if name_key(name) in free]
    if said := [
        _as_typed(name, value)
        for name, value in kept.items()
        if (value or name == "audit") and name != "image_folder"
    ]:
        log.info("Kept from the earlier run: %s", ", ".join(said))
    return replace(options, **kept | {role: kept[role] + getattr(options, role) for role in ROLES})


def with_roles(options: Options) -> set[str]:
    """Return the keys of the columns whose kind the options tell."""
    return {name_key(name) for role in ROLES for name in getattr(options, role)}


def learn_alike(options: Options, other: Options) -> bool:
    return all(getattr(options, name) == getattr(other, name) for name in _OF_FEATURES)


def _as_typed(name: str, value: Any) -> str:
    flag = f"--{name.replace('_', '-')}"
    if USAGES[name].repeats:
        return " ".join(f"{flag} {each!r}" for each in value)
    return flag if isinstance(value, bool | dict | list) else f"{flag} {value!r}"

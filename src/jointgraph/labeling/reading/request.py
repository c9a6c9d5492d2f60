"""What a round is asked to do, and what it remembers of the one before it."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from jointgraph.arrays import Indices
from jointgraph.errors import InputError
from jointgraph.features.column_kinds import ColumnKinds
from jointgraph.files import read_json
from jointgraph.labeling.output.folder import LINKS, SUMMARY
from jointgraph.labeling.reading.last_round import LastRound
from jointgraph.labeling.reading.options import Options
from jointgraph.tables.labels import LabeledTable
from jointgraph.tables.links import Links
from jointgraph.tables.table import Table, name_key

log = logging.getLogger(__name__)

SUMMARY_FORMAT = 1
ATTRIBUTE = "jointgraph"
"""The key in a data frame's `attrs` that stands in for summary.json."""
ROLES = ("text", "numeric", "category", "ignore")
_OF_TEXT = ("vectors", "encoder", "encoder_prompt", "encoder_revision")
_OF_IMAGES = ("image", "image_encoder", "image_folder")
_OF_FEATURES: tuple[str, ...] = (*ROLES, *_OF_TEXT, "label", "classes", "links", "id", "group")
_OF_FEATURES += ("image", "image_encoder", "balanced")


def after(options: Options, earlier: Options, table: Table) -> Options:
    """Fill in from the earlier options. A column that is named now loses its earlier role."""
    unset = (name for name, value in options.remembered.items() if value in (None, []))
    kept = {name: value for name in unset if (value := getattr(earlier, name)) is not None}
    if options.vectors or options.encoder not in (None, earlier.encoder):
        kept = {name: kept[name] for name in kept if name not in _OF_TEXT}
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
        _as_typed(name, value) for name, value in kept.items() if value and name != "image_folder"
    ]:
        log.info("Kept from the earlier run: %s", ", ".join(said))
    return replace(options, **kept | {role: kept[role] + getattr(options, role) for role in ROLES})


def learn_alike(options: Options, other: Options) -> bool:
    return all(getattr(options, name) == getattr(other, name) for name in _OF_FEATURES)


def _as_typed(name: str, value: Any) -> str:
    flag = f"--{name.replace('_', '-')}"
    if isinstance(value, list):
        return " ".join(f"{flag} {each!r}" for each in value)
    return flag if isinstance(value, bool | dict) else f"{flag} {value!r}"


@dataclass(frozen=True)
class Earlier:
    """An earlier run, as its summary tells it."""

    options: Options
    history: list[dict[str, Any]]
    counts: dict[str, int]
    """Each class's labels."""
    by_priority: bool
    table_name: str | None

    @classmethod
    def of(cls, summary: Mapping[str, Any]) -> Self:
        if summary["format"] > SUMMARY_FORMAT:
            raise ValueError(f"it needs jointgraph {summary['jointgraph']} or later")
        keys = ("labels", "accuracy", "interval", "gain", "same_options")
        history = [entry | {key: entry[key] for key in keys} for entry in summary["history"]]
        counts = {each["name"]: each["labels"] for each in summary.get("classes", [])}
        by_priority = summary.get("by_priority", len(history) > 1)  # older summaries do not say
        name = summary.get("table", summary.get("source"))
        return cls(replace(Options.of(), **summary["options"]), history, counts, by_priority, name)

    @classmethod
    def beside(cls, file: Path) -> Self | None:
        path = file.parent / SUMMARY
        if not path.exists():
            return None
        try:
            return cls.of(read_json(path))
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{path} cannot be read as the summary of an earlier run ({error}). "
                "Move it away, and give that run's options again."
            ) from None


@dataclass(frozen=True)
class RoundRequest:
    """A table as it was read, with all that was asked."""

    source: Any
    """The file's path, or the data frame."""
    data: LabeledTable
    kinds: ColumnKinds
    name_texts: list[str] | None
    """For each class, its name and description in words."""
    options: Options
    earlier: Earlier | None
    last_round: LastRound
    links: Links | None
    groups: Indices | None
    find: int | None
    """The class to look for, once it has a label or a name."""
    label_files: list[Path]
    in_review: bool = False
    """The review page writes to the folder that it reads."""

    @property
    def table_name(self) -> str:
        """Of the first round's table, since later rounds all read a predictions.csv."""
        return (self.earlier and self.earlier.table_name) or self.data.table.source

    @property
    def inputs(self) -> list[Path]:
        """The files that no output may overwrite."""
        if self.in_review:
            return []
        paths, links = [self.source] if isinstance(self.source, Path) else [], self.options.links
        return [*paths, *self.label_files, *([Path(links)] if links and links != LINKS else [])]

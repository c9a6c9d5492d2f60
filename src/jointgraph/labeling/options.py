"""The options of a run, and what a run remembers of the one before it."""

import logging
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from jointgraph.arrays import Indices
from jointgraph.errors import InputError
from jointgraph.features.column_kinds import ColumnKinds
from jointgraph.files import read_json
from jointgraph.labeling.folder import LINKS, SUMMARY
from jointgraph.labeling.last_round import LastRound
from jointgraph.tables.labels import LabeledTable
from jointgraph.tables.links import Links
from jointgraph.tables.table import Table, name_key

log = logging.getLogger(__name__)

SUMMARY_FORMAT = 1
ATTRIBUTE = "jointgraph"
"""The key in a data frame's `attrs` that stands in for summary.json."""
ROLES = ("text", "numeric", "category", "ignore")
_OF_TEXT = ("vectors", "encoder", "encoder_prompt", "encoder_revision")
_OF_FEATURES = (*ROLES, *_OF_TEXT, "label", "classes", "links", "id", "group")


@dataclass(frozen=True)
class Options:
    """None means not given. `label_table` describes each."""

    label: str
    text: list[str] = field(default_factory=list)
    numeric: list[str] = field(default_factory=list)
    category: list[str] = field(default_factory=list)
    ignore: list[str] = field(default_factory=list)
    classes: dict[str, str] | None = None
    vectors: str | None = None
    encoder: str | None = None
    encoder_prompt: str | None = None
    encoder_revision: str | None = None
    unlabeled_marker: str | None = None
    decimal: str | None = None
    seed: int | None = None
    probabilities: bool | None = None
    links: str | None = None
    """An absolute path. For a data frame it is `LINKS`, which stands for the run's own copy."""
    id: str | None = None
    group: str | None = None

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value not in (None, [])}

    def after(self, earlier: Self, table: Table) -> Self:
        """Fill in from the earlier options. A column that is named now loses its earlier role."""
        kept = {name: value for name, value in earlier.given.items() if name not in self.given}
        if self.vectors or self.encoder not in (None, earlier.encoder):
            kept = {name: kept[name] for name in kept if name not in _OF_TEXT}
        named = [
            self.label,
            self.id or self.label,
            self.group or self.label,
            *(name for role in ROLES for name in getattr(self, role)),
        ]
        free = {*map(name_key, table.columns)} - {*map(name_key, named)}
        if name_key(kept.get("group", "")) not in free:
            kept.pop("group", None)
        for role in ROLES:
            kept[role] = [name for name in getattr(earlier, role) if name_key(name) in free]
        if said := [_as_typed(name, value) for name, value in kept.items() if value]:
            log.info("Kept from the earlier run: %s", ", ".join(said))
        return replace(self, **kept | {role: kept[role] + getattr(self, role) for role in ROLES})

    def learns_as(self, other: Self) -> bool:
        return all(getattr(self, name) == getattr(other, name) for name in _OF_FEATURES)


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

    @classmethod
    def of(cls, summary: Mapping[str, Any]) -> Self:
        if summary["format"] > SUMMARY_FORMAT:
            raise ValueError(f"it needs jointgraph {summary['jointgraph']} or later")
        keys = ("labels", "accuracy", "interval", "gain", "same_options")
        history = [{key: entry[key] for key in keys} for entry in summary["history"]]
        counts = {each["name"]: each["labels"] for each in summary.get("classes", [])}
        by_priority = summary.get("by_priority", len(history) > 1)  # older summaries do not say
        return cls(Options(**summary["options"]), history, counts, by_priority)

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
class Job:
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

    @property
    def inputs(self) -> list[Path]:
        """The files that no output may overwrite."""
        paths, links = [self.source] if isinstance(self.source, Path) else [], self.options.links
        return [*paths, Path(links)] if links and links != LINKS else paths

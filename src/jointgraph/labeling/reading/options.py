"""The options of a run, and what a run remembers of the one before it."""

import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, Self

from jointgraph.arrays import Indices
from jointgraph.errors import InputError
from jointgraph.features.column_kinds import ColumnKinds
from jointgraph.files import read_json
from jointgraph.labeling.output.folder import LINKS, SUMMARY
from jointgraph.labeling.reading.class_file import described_classes
from jointgraph.labeling.reading.last_round import LastRound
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
    image: str | None = None
    image_encoder: str | None = None
    image_folder: str | None = None
    """Where the first round found the pictures. Later rounds' tables lie elsewhere."""
    find: str | None = None
    accept: float | None = None
    balanced: bool | None = None

    @classmethod
    def of(cls, label: Any, classes: Any = None, links: Any = None, **given: Any) -> Self:
        """Check `label_table`'s keywords, and bring them into a form that JSON can hold."""
        given = {name: value for name, value in given.items() if value is not None}
        if given.get("vectors") and given.get("encoder"):
            raise InputError("Give either vectors or an encoder, not both.")
        if given.get("decimal") not in (None, ".", ","):
            raise InputError(f"decimal must be '.' or ',', but is {given['decimal']!r}.")
        forms: dict[str, Callable[[Any], Any]] = {
            **dict.fromkeys(ROLES, _listed),
            **dict.fromkeys(("unlabeled_marker", "id", "group", "image", "find"), str),
            **dict.fromkeys(("encoder", "image_encoder"), _model_name),
            "vectors": lambda path: _absolute(path) if path else None,
            "seed": int,
            "accept": checked_accuracy,
            "balanced": bool,
        }
        given |= {name: forms[name](given[name]) for name in given.keys() & forms}
        if links is not None:
            given["links"] = _absolute(links) if isinstance(links, str | PathLike) else LINKS
        named = None if classes is None else described_classes(classes)
        return cls("" if label is None else str(label), classes=named, **given)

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
            *filter(None, [self.image]),
            *(name for role in ROLES for name in getattr(self, role)),
        ]
        free = {*map(name_key, table.columns)} - {*map(name_key, named)}
        shown = free | {name_key(self.id or "")}  # a picture's path may be the id too
        if name_key(kept.get("group", "")) not in free:
            kept.pop("group", None)
        old_image = name_key(earlier.image or "")
        if old_image != name_key(self.image or "-") and (self.image or old_image not in shown):
            kept = {name: kept[name] for name in kept if name not in _OF_IMAGES}
        for role in ROLES:
            kept[role] = [name for name in getattr(earlier, role) if name_key(name) in free]
        if said := [
            _as_typed(name, value)
            for name, value in kept.items()
            if value and name != "image_folder"
        ]:
            log.info("Kept from the earlier run: %s", ", ".join(said))
        return replace(self, **kept | {role: kept[role] + getattr(self, role) for role in ROLES})

    def learns_as(self, other: Self) -> bool:
        return all(getattr(self, name) == getattr(other, name) for name in _OF_FEATURES)


def checked_accuracy(accept: Any) -> float:
    """0 turns a remembered one off."""
    if not (isinstance(accept, Real) and (0.5 <= float(accept) < 1 or accept == 0)):
        raise InputError(
            f"--accept takes a share from 0.5 to under 1, such as 0.95, not {accept!r}."
        )
    return float(accept)


def _listed(columns: Any) -> list[str]:
    is_many = isinstance(columns, Iterable) and not isinstance(columns, str)
    return [*map(str, columns)] if is_many else [str(columns)]


def _absolute(path: str | PathLike[str]) -> str:
    return str(Path(path).absolute())


def _model_name(name: Any) -> str:
    return _absolute(name) if name and Path(name).is_dir() else str(name)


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
        return cls(Options(**summary["options"]), history, counts, by_priority, name)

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

"""What a person has done to the classes in the page: their keys, and their earlier names."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple, Self

from jointgraph.project.database import Database
from jointgraph.tables.label_cells import class_key
from jointgraph.tables.table import name_key

KEYS = 9


class ClassChange(NamedTuple):
    old: str
    new: str
    """Or "", if the class was deleted."""
    is_merge: bool
    key: int | None
    """That the old class had, from 0."""
    source: str
    """Of the events that it made, and of no others."""


class ClassList(NamedTuple):
    keys: list[str]
    """The class of each digit, or ""."""
    changes: list[ClassChange]
    """The oldest first."""

    @classmethod
    def of(cls, record: Database, column: str) -> Self:
        stored = record.fact(f"classes {name_key(column)}", {"keys": [""] * KEYS, "changes": []})
        return cls(stored["keys"], [ClassChange(**each) for each in stored["changes"]])

    def as_fact(self, column: str) -> dict[str, Any]:
        changes = [change._asdict() for change in self.changes]
        return {f"classes {name_key(column)}": {"keys": self.keys, "changes": changes}}

    def having(self, names: Iterable[str]) -> Self:
        """Each of these classes keeps its key, or takes the first that is free."""
        left = {class_key(name): name for name in names}
        kept = [left.pop(class_key(name), "") for name in self.keys]
        others = iter(left.values())
        return self._replace(keys=[name or next(others, "") for name in kept])

    def with_key(self, key: int | None, name: str) -> Self:
        return self._replace(keys=[name if at == key else old for at, old in enumerate(self.keys)])

    def now(self, name: str, in_use: Collection[str]) -> str:
        """Return what has become of a class that an option or an earlier fit names, or ""."""
        olds = [class_key(change.old) for change in self.changes]
        if name in in_use or class_key(name) not in olds:
            return name
        for change in self.changes[-1 - olds[::-1].index(class_key(name)) :]:
            name = change.new if class_key(change.old) == class_key(name) else name
        return name

    def described(self, named: Mapping[str, str], in_use: Collection[str]) -> dict[str, str]:
        """Return the classes of --classes as they are now. A merged one adds its description."""
        found: dict[str, str] = {}
        for name, description in named.items():
            if new := self.now(name, in_use):
                found[new] = f"{found.get(new, '')} {description}".strip()
        return found

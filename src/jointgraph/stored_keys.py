"""The keys under which a saved model holds a dataclass's fields, whatever the code calls them."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

T = TypeVar("T", bound=type)


def stored_as(*keys: str) -> Callable[[T], T]:
    """Give the keys of a dataclass's fields, in their order. A released key never changes."""

    def declare(kind: Any) -> Any:
        kind._stored_keys = dict(zip((field.name for field in fields(kind)), keys, strict=True))
        return kind

    return declare


def to_stored(part: Any) -> dict[str, Any]:
    """A user's block declares no keys, and is stored under its fields' names."""
    keys = getattr(part, "_stored_keys", {})
    return {keys.get(field.name, field.name): getattr(part, field.name) for field in fields(part)}


def from_stored(kind: Any, values: Mapping[str, Any]) -> Any:
    names = {key: name for name, key in getattr(kind, "_stored_keys", {}).items()}
    return kind(**{names.get(key, key): value for key, value in values.items()})


def pack_fields(name: str, part: Any) -> dict[str, Any]:
    """Return the fields of a dataclass, the items of a mapping or nothing, each under `name/`."""
    items = to_stored(part) if is_dataclass(part) else part
    return {f"{name}/{key}": value for key, value in (items or {}).items()}


def unpack_fields(name: str, values: Mapping[str, Any], kind: Any = dict) -> Any:
    """Return a `kind` of the fields under `name/`, or None if there are none."""
    found = {k.removeprefix(f"{name}/"): v for k, v in values.items() if k.startswith(f"{name}/")}
    return from_stored(kind, found) if found else None

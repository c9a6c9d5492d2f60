"""Work that the grid points of one job, or the experts of one fit, share."""

from collections.abc import Callable, Hashable
from threading import RLock
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """A key must hold every setting that the value depends on, or batch sizes change results."""

    def __init__(self, label_free: "Memo | None" = None) -> None:
        self.label_free: Memo = label_free or self
        """For what does not depend on the labels, and so serves every fold of them."""
        self._slots: dict[Hashable, tuple[object, Any]] = {}
        self._locks: dict[Hashable, RLock] = {}

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.latest(key, key, compute)

    def latest(self, slot: Hashable, key: object, compute: Callable[[], T]) -> T:
        """Like `once`, for large values: a slot keeps only the value of its latest key."""
        with self._locks.setdefault(slot, RLock()):  # another fold's thread may be at it
            if slot not in self._slots or self._slots[slot][0] != key:
                self._slots[slot] = (key, compute())
            return self._slots[slot][1]

"""Work that the grid points of one job, or the experts of one fit, share."""

import hashlib
from collections.abc import Callable, Hashable
from threading import RLock
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


class Memo:
    """A key must hold every setting that the value depends on, or batch sizes change results."""

    def __init__(self, label_free: "Memo | None" = None, arrays: tuple[Any, ...] = ()) -> None:
        self.shared = label_free
        """None for itself: a cycle would keep its arrays alive until Python next collects."""
        self._arrays = arrays
        """The owner's features and graph. Nothing edits them, so they are known without a hash."""
        self._slots: dict[Hashable, tuple[object, Any]] = {}
        self._locks: dict[Hashable, RLock] = {}

    @property
    def label_free(self) -> "Memo":
        """For what does not depend on the labels, and so serves every fold of them."""
        return self.shared or self

    def of(self, X: Any, y: Any = None) -> "Memo":
        """Return the memo for work on these features, and on these labels if any.

        A method may hand its memo on with other arrays than its own. Those get a fresh one.
        """
        shared = self.label_free
        if not any(X is own for own in shared._arrays):
            shared = shared.latest("other features", _digest(X), Memo)
        if y is None:
            return shared
        return self.latest("labels", (shared, _digest(y)), lambda: Memo(shared))

    def of_graph(self, X: Any, graph: Any) -> "Memo":
        """Return the memo for work on these features and edges. Other edges get a fresh one."""
        return self.of(X) if any(graph is own for own in self.label_free._arrays) else Memo()

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.latest(key, key, compute)

    def latest(self, slot: Hashable, key: object, compute: Callable[[], T]) -> T:
        """Like `once`, for large values: a slot keeps only the value of its latest key."""
        with self._locks.setdefault(slot, RLock()):  # another fold's thread may be at it
            if slot not in self._slots or self._slots[slot][0] != key:
                self._slots[slot] = (key, compute())
            return self._slots[slot][1]


def _digest(values: Any) -> Hashable:
    array = np.ascontiguousarray(values)
    return array.shape, array.dtype, hashlib.sha256(array.data).digest()

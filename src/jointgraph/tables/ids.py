"""Find the row that a cell of an edge list names."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from decimal import Decimal

from jointgraph.tables.table import StoredNumber, fold, tidy

_NUMBER = re.compile(r"[+-]?\d{1,40}(\.\d{0,40})?(e[+-]?\d\d?)?", re.ASCII)
_UNPADDED = re.compile(r"[+-]?(0|[1-9]\d*)([.,e].*)?")


class Ids:
    def __init__(self, names: Sequence[str]) -> None:
        """A row with no id has ""."""
        self.names = names
        self._places = {name: place for place, name in enumerate(names) if name}
        counts = Counter(values := [*map(_value, self._places)])
        self._by_value = {v: n for v, n in zip(values, self._places, strict=True) if counts[v] == 1}

    def __contains__(self, cell: str) -> bool:
        return as_id(cell) in self._places or _value(as_id(cell)) in self._by_value

    def places(self, cells: Collection[str]) -> dict[str, int]:
        """Return the rows that the cells name. Another spelling counts if it joins no two ids."""
        spelled = {cell: as_id(cell) for cell in cells}
        found, given = {}, {*spelled.values()}
        for cell, name in spelled.items():
            ours = name if name in self._places else self._by_value.get(_value(name))
            if ours and (ours == name or ours not in given or _is_float_of(name, ours)):
                found[cell] = self._places[ours]
        return found


def as_id(cell: str) -> str:
    return re.sub(r"\.0+$", "", cell) if isinstance(cell, StoredNumber) else tidy(cell)


def whole_number(cell: str) -> int | None:
    value = _value(as_id(cell))
    return int(value) if isinstance(value, Decimal) and value == int(value) else None


def _value(name: str) -> Decimal | str:
    text = re.sub(r"(?<=\d),0$", "", fold(name))
    if not _NUMBER.fullmatch(text):
        return text
    # Past 2^53 a float has lost digits, and may equal another row's id.
    return Decimal(text) if text.lstrip("+-").isdecimal() or abs(float(text)) < 2**53 else text


def _is_float_of(name: str, other: str) -> bool:
    """A file may have 7 and 7.0 for one row. With 7 and 007, or 1.1 and 1.10, it means two."""
    return whole_number(name) is not None and all(
        _UNPADDED.fullmatch(fold(n)) for n in (name, other)
    )

"""The columns that jointgraph adds to a table, which must not come back as features."""

import logging
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from jointgraph.tables.table import Table, fold, listing, name_key

log = logging.getLogger(__name__)

OWN_COLUMNS = ("predicted_label", "confidence", "review_priority", "flag")
"""Every predictions.csv has these. Version 0.1 had none of those below."""
RUNNER_UP, ACCEPTED, PROBABILITY = "runner_up", "prediction_accepted", "probability: "
ROW_KEY, REASON, NOTE = "row_key", "review_reason", "review_note"
KEPT = " (input)"
KEY_PREFIX = "row-"
"""Without it, a spreadsheet would take some keys for numbers."""
_KEY = re.compile(KEY_PREFIX + "[0-9a-f]{16}")
_ROW_NAMES = ("row", "row_number", "jointgraph_row")


def keys_shown(table: Table) -> list[str]:
    """Return the key that each row of an export shows, or ""."""
    shown = (cells for name, cells in table.columns.items() if name_key(name) == ROW_KEY)
    cells = (cell.strip().lower() for cell in next(shown, ()))
    return [cell if _KEY.fullmatch(cell) else "" for cell in cells] or [""] * len(table)


def row_column(table: Table) -> str:
    """Return a name for row numbers that the table does not use itself."""
    taken = {*map(name_key, table.columns)}
    return next((name for name in _ROW_NAMES if name not in taken), _ROW_NAMES[-1])


def is_fed_back(names: Iterable[Any]) -> bool:
    """Tell whether these are the columns of an earlier run's predictions."""
    own = {name_key(str(name)) for name in names} & {*OWN_COLUMNS}
    return len(own) >= 3 or "review_priority" in own


def is_own(name: Any) -> bool:
    if not isinstance(name, str) or name.endswith(KEPT):
        return False
    own = (*OWN_COLUMNS, RUNNER_UP, ACCEPTED, ROW_KEY, REASON, NOTE)
    return name_key(name) in own or fold(name).startswith(PROBABILITY)


def without_own_columns(table: Table, label: str | None = None, quiet: bool = False) -> Table:
    """Undo `with_own_columns` on a file that is fed back in. Leave any other table as it is."""
    if not (is_fed_back(table.columns) or any(keys_shown(table))):
        return table
    own = [name for name in table.columns if is_own(name)]
    if label and name_key(label) == "predicted_label" and label + KEPT not in table.columns:
        own.remove(table.find(label))
        log.warning(
            "%r holds an earlier model's guesses: as labels, they make the accuracy look better "
            "than it is unless every row was checked",
            label,
        )
    columns = {
        name.removesuffix(KEPT) if is_own(name.removesuffix(KEPT)) else name: cells
        for name, cells in table.columns.items()
        if name not in own
    }
    log.log(
        logging.NOTSET if quiet else logging.INFO,
        "%s: %s come from an earlier run and are replaced; corrections belong in the label column",
        table.source,
        listing(own, 5),
    )
    return replace(table, columns=columns)


def with_own_columns(table: Table, own: Mapping[str, list[Any]]) -> dict[str, list[Any]]:
    """Return every input column, then ours. An input column with one of our names is renamed."""
    return {_kept_name(name): cells for name, cells in table.columns.items()} | dict(own)


def kept_names(names: Iterable[Any], has_keys: bool = False) -> dict[Any, Any]:
    """Return the columns of a data frame that stay beside ours, and their names there."""
    fed_back = is_fed_back(names := list(names)) or has_keys
    return {name: _kept_name(name) for name in names if not (fed_back and is_own(name))}


def _kept_name(name: Any) -> Any:
    if not is_own(name):
        return name
    log.info("The input's column %r is written as %r", name, name + KEPT)
    return name + KEPT

"""The columns that jointgraph adds to a table, which must not come back as features."""

import logging
from dataclasses import replace

from jointgraph.tables.table import Table, name_key

log = logging.getLogger(__name__)

OWN_COLUMNS = ("predicted_label", "confidence", "review_priority", "flag")
_KEPT = " (input)"


def without_own_columns(table: Table, label: str | None = None) -> Table:
    """Undo `with_own_columns` on a file that is fed back in. Leave any other table as it is."""
    own = [name for name in table.columns if name_key(name) in OWN_COLUMNS]
    if len(own) < 3 and "review_priority" not in map(name_key, own):
        return table
    if label and name_key(label) == "predicted_label" and label + _KEPT not in table.columns:
        own.remove(table.find(label))
        log.warning(
            "%r holds an earlier model's guesses: as labels, they make the accuracy look better "
            "than it is unless every row was checked",
            label,
        )
    columns = {
        name.removesuffix(_KEPT)
        if name_key(name.removesuffix(_KEPT)) in OWN_COLUMNS
        else name: cells
        for name, cells in table.columns.items()
        if name not in own
    }
    log.info(
        "%s: %s come from an earlier run and are replaced; corrections belong in the label column",
        table.source,
        ", ".join(own),
    )
    return replace(table, columns=columns)


def with_own_columns(table: Table, *own: list[str]) -> dict[str, list[str]]:
    """Return every input column, then ours. An input column with one of our names is renamed."""
    columns = {}
    for name, cells in table.columns.items():
        if name_key(name) in OWN_COLUMNS:
            log.info("The input's column %r is written as %r", name, name + _KEPT)
            name += _KEPT
        columns[name] = cells
    return columns | dict(zip(OWN_COLUMNS, own, strict=True))

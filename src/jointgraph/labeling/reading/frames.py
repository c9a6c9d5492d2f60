"""A data frame as a project: its `attrs` hold the record, and it holds the rows."""

import json
from contextlib import suppress
from typing import Any

from jointgraph.labeling.reading.edits import for_reading, merge_files
from jointgraph.labeling.reading.options import Options
from jointgraph.labeling.reading.remembered import with_roles
from jointgraph.labeling.store.old_folder import checked_summary, from_predictions
from jointgraph.project.record import Record
from jointgraph.project.rows import start_rows
from jointgraph.project.sources import Frame
from jointgraph.tables.links import edge_list
from jointgraph.tables.own_columns import KEPT, is_own, without_own_columns
from jointgraph.tables.table import StoredNumber, Table, name_key, tidy

ATTRIBUTE = "jointgraph"
_SOURCE = "the predictions' data frame"


def attributes(record: Record) -> dict[str, Any]:
    """As text, which pandas need not copy, and can save."""
    return {ATTRIBUTE: {"record": record.as_text()}}


def frame_record(frame: Any, file: Table, given: Options) -> Record:
    """Return the record of an earlier result's predictions, with the frame's rows and labels."""
    if "record" not in (kept := frame.attrs[ATTRIBUTE]):  # version 0.1 kept a part of the summary
        record = from_predictions(file, _SOURCE, checked_summary(kept), None, True)
        if "links" in kept:
            links = type(frame)(json.loads(kept["links"]))
            record.links = edge_list(
                links, record.rows.table, kept["options"]["id"], None, ",".join(links)
            )
        return record
    options = for_reading(record := Record.from_text(kept["record"]), given)
    record.set_facts(opened_from=(source := f"the data frame of round {record.last_round}"))
    returned = Frame(*start_rows(record, file, options.label), source, options.unlabeled_marker)
    merge_files(record, [returned], options)
    return record


def coded_columns(frame: Any, options: Options) -> list[str]:
    """Return the columns of unordered categories that are numbers, unless an option names them."""
    named = [options.label, options.id, options.group, options.image]
    taken = {name_key(name) for name in named if name} | with_roles(options)
    return [
        str(name)
        for name, dtype in frame.dtypes.items()
        if dtype.name == "category" and not dtype.ordered and dtype.categories.dtype.kind in "iuf"
        if name_key(str(name)) not in taken and not is_own(name)
    ]


def with_changes(frame: Any, read: Table, now: Table) -> Any:
    """Put the record's new rows and cells into the frame that was `read`, in the frame's types."""
    import pandas as pd

    before = {
        name_key(n): cells for n, cells in without_own_columns(read, quiet=True).columns.items()
    }
    names = {name_key(tidy(str(name)).removesuffix(KEPT)): name for name in frame.columns[::-1]}
    names |= {
        name_key(tidy(name).removesuffix(KEPT)): name for name in frame if str(name).endswith(KEPT)
    }
    changed = (
        frame.reset_index(drop=True).reindex(range(len(now))) if len(now) > len(frame) else frame
    )
    for column, cells in now.columns.items():
        if cells != (old := before.get(name_key(column), [])):
            name = names.get(name_key(column), column)
            values = {"": None} | dict(zip(old, frame.get(name, old), strict=False))
            numbers = {
                c: pd.to_numeric(c)
                for c in cells
                if isinstance(c, StoredNumber) and c not in values
            }
            had_dates = name in frame and frame[name].dtype.kind == "M"
            changed[name] = [*map((numbers | values).get, cells, cells)]
            with suppress(ValueError, TypeError):
                changed[name] = (
                    changed[name].astype(frame[name].dtype) if had_dates else changed[name]
                )
    return changed

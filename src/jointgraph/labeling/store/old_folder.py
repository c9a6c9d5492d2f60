"""Make a record of a folder that has none: version 0.1 kept a project in its other files."""

import json
import logging
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from jointgraph.errors import InputError
from jointgraph.files import opened_arrays, read_json
from jointgraph.labeling.output.folder import (
    JOURNAL,
    LINKS,
    MODEL,
    NEXT_ROWS,
    PREDICTIONS,
    SUMMARY,
    SUMMARY_FORMAT,
    digests,
    source_name,
)
from jointgraph.labeling.store.journal import replay
from jointgraph.project.damage import is_damaged
from jointgraph.project.draws import DOUBT, Draw, Queue
from jointgraph.project.merging import Merger
from jointgraph.project.record import EARLIER, Event, Record
from jointgraph.project.rows import start_rows
from jointgraph.project.sources import Export
from jointgraph.tables.label_cells import class_key
from jointgraph.tables.links import edge_list
from jointgraph.tables.numbers import readings
from jointgraph.tables.read import read_table
from jointgraph.tables.table import Table, listing

log = logging.getLogger(__name__)

_DIGEST_KEYS = {
    PREDICTIONS: "predictions_sha256",
    SUMMARY: "summary_sha256",
    LINKS: "links_sha256",
    NEXT_ROWS: "next_rows_sha256",
}


def from_folder(
    folder: Path, label: str | None, encoding: str | None, decimal: str | None
) -> Record:
    """`label` is for a folder whose summary.json is gone."""
    found, written, summary = digests(folder), _written(folder / MODEL), {}
    if SUMMARY in found:
        try:
            summary = checked_summary(read_json(folder / SUMMARY))
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{folder / SUMMARY} cannot be read as the summary of an earlier run ({error}). "
                "Move it away, and give that run's options again."
            ) from None
    options = summary.get("options", {"label": label})
    file = read_table(
        folder / PREDICTIONS, expected=[options["label"] or ""], decimal=decimal, encoding=encoding
    )
    is_untouched = written.get(PREDICTIONS) == found[PREDICTIONS] and JOURNAL not in found
    has_own_labels = not is_untouched or len(summary.get("history", [])) > 1
    record = from_predictions(
        file, source_name(folder / PREDICTIONS), summary, label, has_own_labels
    )
    if JOURNAL in found:
        replay(folder / JOURNAL, record, options["label"])
    if options.get("links") and LINKS in found:
        columns = "source,target" + ",weight" * (b",weight" in (folder / LINKS).read_bytes()[:24])
        record.links = edge_list(folder / LINKS, record.rows.table, options["id"], None, columns)
    taken = {name: found[name] for name in (PREDICTIONS, JOURNAL) if name in found}
    record.set_exports((written | taken).items())
    return record


def checked_summary(summary: Mapping[str, Any]) -> dict[str, Any]:
    if summary["format"] > SUMMARY_FORMAT:
        raise ValueError(f"it needs jointgraph {summary['jointgraph']} or later")
    keys = ("labels", "accuracy", "interval", "gain", "same_options")
    history = [entry | {key: entry[key] for key in keys} for entry in summary["history"]]
    options = summary["options"] | {"label": summary["options"]["label"]}
    return {**summary, "history": history, "options": options}


def from_predictions(
    file: Table, source: str, summary: dict[str, Any], label: str | None, has_own_labels: bool
) -> Record:
    """Record the round that wrote the file, as its own columns show it, and then what was typed."""
    record, options = Record(), summary.get("options", {})
    if not (label := options.get("label", label)):
        raise InputError(f"Name the label column of {file.source} with --label.")
    returned = Export(*start_rows(record, file, label), source, options.get("unlabeled_marker"))
    record.add_label_column(record.rows.table.find(label))
    classes = [each["name"] for each in summary.get("classes", []) if each["labels"]]
    guesses = _undamaged(returned.own("predicted_label"), classes)
    lines = [*zip(record.rows.keys, guesses, returned.own("review_priority"), strict=False)]
    given = {key: guess for key, guess, rank in lines if guess and not rank.strip()}
    origin = EARLIER if has_own_labels else "the first table"
    # It does not say which labels the priority chose, so then none counts as a sample.
    is_by_priority = summary.get("by_priority", len(history := summary.get("history", [])) > 1)
    draws = dict.fromkeys(given if is_by_priority else (), Draw(DOUBT, 0))
    record.add_events(label, (Event.of(k, "", name, origin) for k, name in given.items()), draws)
    record.add_merge(label, origin, {} if has_own_labels else given)
    lines.sort(key=lambda line: readings(line[2]).point or 0)
    asked = {key: guess for key, guess, rank in lines if rank.strip()}
    queue = Queue(1, DOUBT, [*asked], np.zeros(len(asked)), len(asked), np.zeros(0))
    record.add_round(options or {"label": label}, len(given), queue, [*asked.values()], history)
    record.set_facts(
        name=summary.get("table", summary.get("source", file.source)),
        tables={} if has_own_labels else {origin: None},
    )
    Merger(record, label, classes, options.get("category", [])).merge([returned])
    now = {*map(class_key, record.labels(label).values())}
    if gone := [repr(name) for name in classes if class_key(name) not in now]:
        log.warning("These classes of the last round have no label now: %s", listing(gone))
    if not summary:
        log.warning(
            "No %s lies beside %s, so that run's options are not known. Give them again, above "
            "all any --ignore",
            SUMMARY,
            file.source,
        )
    return record


def _undamaged(cells: list[str], classes: list[str]) -> list[str]:
    known, names = {*map(class_key, classes)}, {}
    for cell in (cell for cell in {*cells} if cell and class_key(cell) not in known):
        if len(found := [name for name in classes if is_damaged(name, cell)]) == 1:
            names[cell] = found[0]
    return [names.get(cell, cell) for cell in cells]


def _written(model: Path) -> dict[str, str]:
    """Return the digests of the files as that version wrote them, which its model kept."""
    with suppress(InputError, OSError), opened_arrays(model, "", ("manifest",)) as arrays:
        manifest = json.loads(arrays["manifest"].tobytes())
        return {name: manifest[key] for name, key in _DIGEST_KEYS.items() if manifest.get(key)}
    return {}

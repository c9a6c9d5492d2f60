"""new-labels.jsonl, in which version 0.1's review page kept labels until its next refit."""

import json
import logging
from collections import defaultdict
from hashlib import sha256
from pathlib import Path
from typing import Any

from jointgraph.errors import InputError
from jointgraph.project.draws import DOUBT, Draw
from jointgraph.project.record import PAGE, Event, Record
from jointgraph.tables.label_cells import class_key
from jointgraph.tables.numbers import readings
from jointgraph.tables.table import fold, shorten

log = logging.getLogger(__name__)


def replay(path: Path, record: Record, column: str) -> None:
    """Add the journal's labels. One that was typed into the table since then stays."""
    (keys, table), labels = record.rows, record.labels(column)
    changes: dict[tuple[Any, ...], list[dict[str, Any]]] = defaultdict(list)
    for entry in (entries := _read(path)):
        changes[entry["row"] - 1, entry["key"], entry["excerpt"]].append(entry)
    log.info("Taking the labels from `jointgraph review` in %s: %d", path.name, len(entries))
    by_hash: dict[str, dict[int, str]] = defaultdict(dict)
    for names in {tuple(entry["columns"]) for entry in entries}:
        columns = (table.columns.get(name, [""] * len(table)) for name in names)
        for row, telling in enumerate(zip(*columns, strict=True)):
            by_hash[_hash(telling)][row] = shorten("; ".join(telling), 200)
    events = []
    for (place, digest, excerpt), steps in changes.items():
        # The hash has nine digits of a number, so long ids share it. The excerpt has them all.
        alike = by_hash[digest]
        rows = [row for row in alike if alike[row] == excerpt] or [*alike]
        if not rows or len({alike[row] for row in rows}) > 1:
            raise InputError(
                f"{path} holds labels from `jointgraph review`, but {table.source} has been "
                f"changed since, and has no row like {excerpt!r}. Copy the labels from that "
                "file into the table, and then remove it."
            )
        label, passed = steps[-1]["label"], {class_key(each["before"]) for each in steps}
        cells = table.columns[table.find(column)]
        now = {row: labels.get(keys[row], "") for row in rows}
        open_rows = [r for r in rows if passed & {class_key(now[r]), class_key(now[r] or cells[r])}]
        done = [row for row in rows if class_key(now[row]) == class_key(label)]
        if open_rows and place not in done:
            row = place if place in open_rows else open_rows[0]
            events.append(Event.of(keys[row], now[row], label, PAGE))
            labels[keys[row]] = label
        elif not done:
            message = "%s got the label %r in the review, but the table now says %r, which stays"
            log.warning(message, table.where(rows[0]), label, now[rows[0]])
    asked = record.guesses(column)
    record.add_events(column, events, {e.key: Draw(DOUBT, 1) for e in events if e.key in asked})


def _read(path: Path) -> list[dict[str, Any]]:
    """A last line that a crash cut off is left out: the page never showed it as saved."""
    names = ("row", "before", "label", "excerpt", "columns", "key")
    try:
        entries = map(json.loads, filter(bytes.strip, path.read_bytes().split(b"\n")[:-1]))
        return [{name: entry[name] for name in names} for entry in entries]
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"{path} is damaged ({error}). Mend or remove it.") from None


def _hash(cells: tuple[str, ...]) -> str:
    numbers = ((cell, readings(cell).point) for cell in cells)
    plain = [fold(cell) if number is None else f"{number:.9g}" for cell, number in numbers]
    return sha256("\0".join(plain).encode(errors="replace")).hexdigest()[:16]

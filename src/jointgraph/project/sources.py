"""The files that know more of their past than one of --labels: each says what it may change."""

from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from operator import eq
from pathlib import Path

from jointgraph.project.damage import is_respelled
from jointgraph.project.draws import Draw
from jointgraph.project.labeled import recorded_syntax
from jointgraph.project.record import EARLIER, Event, Record
from jointgraph.project.returned import Labels, ReturnedFile, may_be
from jointgraph.tables.label_cells import class_key
from jointgraph.tables.table import name_key


class Export(ReturnedFile):
    """predictions.csv or the workbook, edited."""

    keeps_spelling = True

    def removed(self, column: str, cells: list[str], known: Labels) -> Labels:
        """A line that was cut off has lost our columns too, and a rejected label is still there."""
        table, empty = self.compared.plain_file, ("", "[]", class_key(self.marker or ""))
        is_whole = [*map(bool, self.own("predicted_label"))]
        is_whole = is_whole or [self.compared.is_workbook] * len(table)
        lines = zip(self.keys, table.columns[table.find(column)], is_whole, strict=True)
        return {
            k: known[k] for k, c, whole in lines if whole and k in known and class_key(c) in empty
        }

    def other_cells(self) -> int:
        """Count the cells that differ from the record's, outside the labels and our own columns."""
        compared, columns = self.compared, self.compared.plain_file.columns
        pairs = ((ours, theirs) for *_, ours, theirs in compared.differences())
        changed = sum(not (compared.is_workbook and is_respelled(*pair)) for pair in pairs)
        return changed + sum(bool(cell) for name in compared.new_columns for cell in columns[name])

    def changed_guesses(self, column: str) -> list[int]:
        """Return the lines whose predicted_label is not what the last round wrote."""
        written = self.shown(column) | self.record.guesses(column)
        syntax = recorded_syntax(self.record, column)
        lines = enumerate(zip(self.keys, self.own("predicted_label"), strict=False))
        return [
            n
            for n, (k, cell) in lines
            if cell and k in written and not may_be(written[k], cell, syntax)
        ]


class FirstTable(ReturnedFile):
    """The user's own table, or more rows of it."""

    keeps_spelling = True

    def removed(self, column: str, cells: list[str], known: Labels) -> Labels:
        if not any(cells):  # it was made anew, and not edited
            return {}
        tables = self.record.fact("tables", {})
        gone = {source for source in tables if tables[source] and not Path(source).exists()}
        renamed = (merge for merge in self.record.merges(column) if merge.source in gone)
        had = {key: label for merge in renamed for key, label in merge.labels.items()}
        return _emptied(self.keys, cells, had | self.given(column))

    def may_overrule(self, column: str, line: int, latest: Event) -> bool:
        """Only a cell that has changed may. A folder of version 0.1 does not know which have."""
        if latest.source == EARLIER and not self.record.fact("tables"):
            return False
        file = self.compared.plain_file
        return self.compared.our_labels(column)[line] != file.columns[file.find(column)][line]


class Frame(ReturnedFile):
    """A result's predictions, which carry their own record. Every cell counts as it is."""

    keeps_spelling = True

    def shown(self, column: str) -> Labels:
        return self.record.labels(column)

    def given(self, column: str) -> Labels:
        return {}

    def given_by_likes(self, column: str, labels: Labels) -> Labels:
        return {}

    def removed(self, column: str, cells: list[str], known: Labels) -> Labels:
        return _emptied(self.keys, cells, known)


@dataclass
class Copy(ReturnedFile):
    """Another record of the same rows. Only what it got after the two parted counts."""

    other: Record
    export = None

    def shown(self, column: str) -> Labels:
        ours = self.record.events
        parted = sum(takewhile(bool, map(eq, ours, self.other.events)))
        # A frame that is edited and passed again replaces what it gave the last time.
        again = (
            e for its, e in ours[parted:] if its == name_key(column) and e.source == self.source
        )
        return self.record.labels(column, parted) | {event.key: event.label for event in again}

    def given_by_likes(self, column: str, labels: Labels) -> Labels:
        return {}

    def removed(self, column: str, cells: list[str], known: Labels) -> Labels:
        return _emptied(self.keys, cells, known)

    def may_overrule(self, column: str, line: int, latest: Event) -> bool:
        """A label that came with its table does not overrule one that a person gave here."""
        theirs = self._latest[name_key(column)].get(self.other.rows.keys[line])
        has_come = theirs is None or theirs.source in (EARLIER, *self.other.fact("tables", {}))
        return not has_come or latest.source in (self.source, *self.record.fact("tables", {}))

    def draws(self, column: str) -> dict[str, Draw]:
        ours, last = dict(zip(self.other.rows.keys, self.keys, strict=True)), self.record.last_round
        found = ((ours.get(key), draw) for key, draw in self.other.draws(column).items())
        return {key: draw._replace(round=min(draw.round, last)) for key, draw in found if key}

    @cached_property
    def _latest(self) -> dict[str, dict[str, Event]]:
        return {name_key(each): self.other.latest(each) for each in self.record.label_columns}


def _emptied(keys: list[str | None], cells: list[str], had: Labels) -> Labels:
    return {key: had[key] for key, cell in zip(keys, cells, strict=True) if key in had and not cell}

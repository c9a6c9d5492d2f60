"""A file that gives labels, and what its cells are compared with to tell what a person changed."""

from dataclasses import dataclass
from functools import cached_property
from itertools import starmap
from operator import eq
from typing import ClassVar

from jointgraph.project.damage import is_damaged
from jointgraph.project.draws import Draw
from jointgraph.project.labeled import recorded_syntax
from jointgraph.project.matching import Comparison
from jointgraph.project.record import Event, Record, Round
from jointgraph.tables.label_cells import class_key, label_cells, unwrapped
from jointgraph.tables.own_columns import is_fed_back
from jointgraph.tables.table import name_key
from jointgraph.tables.tags import TagSyntax

Labels = dict[str, str]
"""By the rows' keys."""


@dataclass
class ReturnedFile:
    """A file of --labels, whose lines have been matched with the record's rows.

    Its subclasses are the files that may also remove a label, or that know more of their past.
    """

    keeps_spelling: ClassVar = False
    """Whether `Bug` stays as typed beside the class `bug`."""

    record: Record
    compared: Comparison
    keys: list[str | None]
    """Of each line's row."""
    source: str
    """Its path, by which the record knows what it gave before."""
    marker: str | None

    def own(self, name: str) -> list[str]:
        """Return one of the columns that an export adds, or nothing."""
        compared, columns = self.compared, self.compared.file.columns
        is_ours = compared.is_export or compared.is_workbook or is_fed_back(columns)
        return next((columns[n] for n in columns if name_key(n) == name and is_ours), [])

    def has(self, column: str) -> bool:
        return name_key(column) in map(name_key, self.compared.plain_file.columns)

    def cells(self, column: str, features: list[str], quiet: bool = True) -> list[str]:
        """Return each line's label, or "". `features` are known not to reject labels."""
        compared, file = self.compared, self.compared.plain_file
        features = [name for name in file.columns if name_key(name) in map(name_key, features)]
        name, has_tags = file.find(column), bool(recorded_syntax(self.record, column))
        cells, verdicts = label_cells(file, name, features, quiet, has_tags)
        if compared.is_export and (typed := unwrapped(file, name, has_tags)) != cells:
            # A verdict rejects the label that it came with, and not one that was typed since.
            pairs = [zip(compared.our_labels(v), file.columns[v], strict=True) for v in verdicts]
            read = zip(compared.our_labels(column), typed, cells, *pairs, strict=True)
            cells = [
                new if class_key(old) != class_key(new) and all(starmap(eq, marks)) else cell
                for old, new, cell, *marks in read
            ]
        empty = {cell for cell in {*cells} if class_key(cell) in ("", class_key(self.marker or ""))}
        return ["" if cell in empty else cell for cell in cells]

    def shown(self, column: str) -> Labels:
        """Return the labels that it had when the project wrote it."""
        if self.export is None or self.compared.is_workbook:
            return {}
        return self.record.labels(column, self.export.last_event)

    def given(self, column: str) -> Labels:
        """Return the labels that it has given since, under this name."""
        # A workbook whose labels were all removed again looks like a later one.
        since = 0 if self.compared.is_workbook else self._since
        merges = (m for m in self.record.merges(column) if m.source == self.source)
        return {key: label for m in merges if m.round >= since for key, label in m.labels.items()}

    def given_by_likes(self, column: str, labels: Labels) -> Labels:
        """Return what a file gave most of whose labels it has. It may be that file, renamed."""
        least = 1 if self.export else 2  # one line alone is as likely a new correction
        alike = [
            (count / len(merge.labels), number, merge.labels)
            for number, merge in enumerate(self.record.merges(column))
            if (count := len(merge.labels.items() & labels.items())) >= least
            if merge.round >= self._since and count > len(merge.labels) / 2
        ]
        return max(alike)[-1] if alike else {}

    def removed(self, column: str, cells: list[str], known: Labels) -> Labels:
        """Return the labels that a person has emptied, of the `known` ones that it had."""
        return {}

    def may_overrule(self, column: str, line: int, latest: Event) -> bool:
        return True

    def draws(self, column: str) -> dict[str, Draw]:
        """Return why its rows were chosen, if it knows."""
        return {}

    @property
    def _since(self) -> int:
        return self.export.number if self.export else 0

    @cached_property
    def export(self) -> Round | None:
        """Return the round that wrote the file: the last of those whose labels it shows best."""
        compared = self.compared
        is_whole = compared.is_export and (len(compared.file) >= len(compared.table) / 2)
        if not (is_whole or compared.is_workbook or self.own("review_priority")):
            return None
        rounds, events, done = self.record.rounds, self.record.events, 0
        shown = {column: self._labels_then(column) for column in {each.column for each in rounds}}
        wrong = {c: {key for key, label in shown[c].items() if label} for c in shown}
        syntax, counts = {c: recorded_syntax(self.record, c) for c in shown}, []
        for each in rounds:
            for column, (key, label, *_) in events[done : each.last_event]:
                if (seen := shown.get(column, {}).get(key)) is not None:
                    fits = seen == label or bool(
                        seen and label and may_be(label, seen, syntax[column])
                    )
                    (wrong[column].discard if fits else wrong[column].add)(key)
            done = max(done, each.last_event)
            counts.append((not shown[each.column], len(wrong[each.column]), -each.number, each))
        return min(counts)[-1] if counts else None

    def _labels_then(self, column: str) -> Labels:
        """A row that had no label has a priority. One that had shows it as predicted_label too."""
        if not self.has(column):
            return {}
        if self.compared.is_workbook:
            return dict.fromkeys(filter(None, self.keys), "")
        labels = self.own("predicted_label") or self.cells(column, [])
        lines = zip(
            self.keys, labels, self.own("review_priority") or [""] * len(labels), strict=True
        )
        return {key: "" if rank.strip() else label for key, label, rank in lines if key}


def may_be(label: str, cell: str, syntax: TagSyntax | None) -> bool:
    key = syntax.key if syntax else class_key
    return key(label) == key(cell) or is_damaged(label, cell)

"""Tell what a person changed in a file's label column from what it showed or gave before."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

from jointgraph.project.damage import is_damaged, is_respelled
from jointgraph.project.matching import Comparison
from jointgraph.project.record import Record, Round
from jointgraph.tables.doubtful_labels import garblings
from jointgraph.tables.labels import class_key, label_cells
from jointgraph.tables.own_columns import RUNNER_UP, is_fed_back, row_column
from jointgraph.tables.table import StoredNumber, fold, name_key


@dataclass
class ReturnedFile:
    """A file whose lines have been matched with the rows that the record has now."""

    record: Record
    compared: Comparison
    keys: list[str | None]
    """Of each line's row."""
    source: str
    """Its path, by which the record knows what it gave before."""
    marker: str | None

    def own(self, name: str) -> list[str]:
        """Return one of the columns that an export adds, or nothing."""
        columns = self.compared.file.columns
        is_ours = self.compared.is_export or is_fed_back(columns)
        return next((columns[n] for n in columns if name_key(n) == name and is_ours), [])

    def has(self, column: str) -> bool:
        return name_key(column) in map(name_key, self.compared.plain_file.columns)

    @property
    def is_workbook(self) -> bool:
        return self.compared.is_export and bool(self.compared.numbers)

    def cells(self, column: str, features: list[str], quiet: bool) -> list[str]:
        file = self.compared.plain_file
        features = [name for name in file.columns if name_key(name) in map(name_key, features)]
        cells, marker = label_cells(file, file.find(column), features, quiet)[0], self.marker
        empty = {cell for cell in set(cells) if class_key(cell) in ("", class_key(marker or ""))}
        return ["" if cell in empty else cell for cell in cells]

    @cached_property
    def export(self) -> Round | None:
        """Return the round that wrote the file: the last of those whose labels it shows best."""
        compared = self.compared
        is_whole = compared.is_export and (len(compared.file) >= len(compared.table) / 2)
        if not (is_whole or self.is_workbook or self.own("review_priority")):
            return None
        rounds, events, done = self.record.rounds, self.record.events, 0
        shown = {column: self._shown(column) for column in {each.column for each in rounds}}
        wrong = {c: {key for key, label in shown[c].items() if label} for c in shown}
        counts = []
        for each in rounds:
            for column, (key, label, *_) in events[done : each.last_event]:
                if (seen := shown.get(column, {}).get(key)) is not None:
                    fits = seen == label or bool(seen and label and _may_be(label, seen))
                    (wrong[column].discard if fits else wrong[column].add)(key)
            done = max(done, each.last_event)
            counts.append((not shown[each.column], len(wrong[each.column]), -each.number, each))
        return min(counts)[-1] if counts else None

    def _shown(self, column: str) -> dict[str, str]:
        """A row that had no label has a priority. One that had shows it as predicted_label too."""
        if not self.has(column):
            return {}
        labels = self.own("predicted_label") or self.cells(column, [], quiet=True)
        ranks = self.own("review_priority") or ["1" * self.is_workbook] * len(labels)
        lines = zip(self.keys, labels, ranks, strict=True)
        return {key: "" if rank.strip() else label for key, label, rank in lines if key}

    def shown(self, column: str) -> dict[str, str]:
        """Return the labels that its export showed."""
        if self.export is None or self.is_workbook:
            return {}
        return self.record.labels(column, self.export.last_event)

    def given_before(
        self, column: str, labels: dict[str, str]
    ) -> tuple[dict[str, str], dict[str, str]]:
        """Return what it gave the last time under this name, and what a file much like it gave."""
        merges, now = self.record.merges(column), labels.items()
        since = self.export.number if self.export else 0
        # A workbook whose labels were all removed again looks like a later one.
        named = (
            m for m in merges if m.source == self.source and (m.round >= since or self.is_workbook)
        )
        own = {key: label for merge in named for key, label in merge.labels.items()}
        alike = [
            (share, number, merge.labels)
            for number, merge in enumerate(merges)
            if merge.round >= since and (count := len(merge.labels.items() & now)) > 1
            if (share := count / len(merge.labels)) > 0.5
        ]
        return own, max(alike)[-1] if alike else {}

    def spellings(
        self, cells: list[str], before: dict[str, str], classes: set[str]
    ) -> dict[str, set[str]]:
        """Return the classes that a cell may stand for, where the file shows them damaged."""
        now: dict[str, Counter[str]] = defaultdict(Counter)
        for key, cell in zip(self.keys, cells, strict=True):
            if cell and before.get(key or ""):
                now[before[key or ""]][cell] += 1
        found = defaultdict(set)
        for name, counts in now.items():
            for cell, count in counts.items():
                if count > counts.total() / 2 and _may_be(name, cell):
                    found[cell].add(name)
        known = {class_key(name): name for name in sorted(classes)}
        ours = {*self.own("predicted_label"), *self.own(RUNNER_UP)}
        numbers = {cell for cell in cells if isinstance(cell, StoredNumber)}
        garbled = {twin: name for name in known.values() for twin in garblings(name)}
        for cell in {*cells} - {""}:
            if class_key(cell) in known:
                found[cell].add(known[class_key(cell)])
            elif fold(cell) in garbled:
                found[cell].add(garbled[fold(cell)])
            elif cell in ours:
                found[cell] |= {name for name in known.values() if is_damaged(name, cell)}
            elif cell in numbers:
                found[cell] |= {name for name in known.values() if is_respelled(name, cell)}
        return {cell: {known.get(class_key(n), n) for n in names} for cell, names in found.items()}

    def other_cells(self) -> int:
        """Count the cells that differ from the record's, outside the labels and our own columns."""
        compared = self.compared
        pairs = ((ours, theirs) for *_, ours, theirs in compared.differences())
        count = sum(not (compared.numbers and is_respelled(*pair)) for pair in pairs)
        known = {
            *map(name_key, compared.content),
            *compared.label_columns,
            row_column(compared.table),
        }
        columns = compared.plain_file.columns
        return count + sum(
            bool(cell) for n in columns if name_key(n) not in known for cell in columns[n]
        )

    def changed_guesses(self, column: str) -> list[int]:
        """Return the lines whose predicted_label is not what the last round wrote."""
        written = self.shown(column) | self.record.queue(column)
        lines = enumerate(zip(self.keys, self.own("predicted_label"), strict=False))
        return [
            n
            for n, (key, cell) in lines
            if cell and not _may_be(written.get(key or "", cell), cell)
        ]


def _may_be(label: str, cell: str) -> bool:
    return class_key(label) == class_key(cell) or is_damaged(label, cell)

"""Find the project's row for each line of a file: by key, by id, by number, or by its cells."""

import logging
from collections import Counter
from collections.abc import Container, Iterator
from functools import cached_property

import numpy as np

from jointgraph.errors import InputError
from jointgraph.features.column_kinds import id_column
from jointgraph.project.damage import is_respelled, plain
from jointgraph.project.likeness import SharedColumns, places
from jointgraph.project.record import Record
from jointgraph.tables.own_columns import keys_shown, row_column, without_own_columns
from jointgraph.tables.table import Table, name_key, shorten

log = logging.getLogger(__name__)

LEAST_RUN = 10
"""Rows that do not follow each other in the same order by chance."""
FEW_REWRITTEN = 3
"""Rows whose main cells `--add` may replace by their ids. More are another table's."""


class OtherRowsError(InputError):
    """A file does not show the rows that it names."""


class Comparison:
    """A file beside the project's rows. The file's rows are called lines here."""

    def __init__(self, record: Record, file: Table, id: str | None) -> None:
        self._record, self._named_id = record, id
        self.keys, self.table = record.rows
        self.file, self.plain_file = file, without_own_columns(file, quiet=True)
        self.label_columns = {*map(name_key, record.label_columns)}
        self.content = [n for n in self.table.columns if name_key(n) not in self.label_columns]
        self._theirs = {name_key(name): cells for name, cells in self.plain_file.columns.items()}
        self.names = [name for name in self.content if name_key(name) in self._theirs]
        """The columns that both have, and that hold no labels."""
        self.shared = SharedColumns(
            {name: self.table.columns[name] for name in self.names},
            {name: self._theirs[name_key(name)] for name in self.names},
        )
        self.numbers = self._theirs.get(row_column(self.table))
        by_key = {key: row for row, key in enumerate(self.keys)}
        self.rows: list[int | None] = [*map(by_key.get, keys_shown(file))]
        """Each line's row, as far as it is known."""
        self.is_export = any(row is not None for row in self.rows)
        self.is_workbook = bool(self.numbers) and (
            self.is_export or "predicted_label" in file.columns
        )
        self.is_narrow = not (file.encoding or "utf").startswith("utf")
        ours = {*map(name_key, self.table.columns), *self.label_columns}
        ours |= {row_column(self.table), "predicted_label"} if self.is_workbook else set()
        self.new_columns = [name for name in self.plain_file.columns if name_key(name) not in ours]
        self._our_labels: dict[str, list[str]] = {}

    def our_labels(self, column: str) -> list[str]:
        """Return the label cell that each line's row was read with, or ""."""
        if column not in self._our_labels:
            ours = {name_key(name): cells for name, cells in self.table.columns.items()}
            cells = ours.get(name_key(column), [""] * len(self.table))
            self._our_labels[column] = ["" if row is None else cells[row] for row in self.rows]
        return self._our_labels[column]

    @cached_property
    def _id_of_table(self) -> str | None:
        """Rows that were added later may lack an id."""
        added = {*self._record.fact("added", [])}
        rows = np.flatnonzero([key not in added for key in self.keys])
        return id_column(self.table.of_rows(rows) if added and len(rows) else self.table, None)

    @cached_property
    def id(self) -> str | None:
        is_there = name_key(self._named_id or "") in map(name_key, self.table.columns)
        found = (
            self.table.find(self._named_id) if self._named_id and is_there else self._id_of_table
        )
        return found if found in self.names else None

    def match_labels(self) -> None:
        """Match a file of labels. It may have few columns, and name a row more than once."""
        if self.is_export and self.id:
            self._refuse_other_ids(self.id)
        self._refuse_other_rows(self._match_ids(), is_table=False)
        lines, names, shows = self._open(), self.names, self.shared.shows
        is_aligned = names and not self.numbers and len(lines) == len(self.table) == len(self.file)
        if is_aligned and all(shows(line, line, names) for line in lines):
            self.rows = [*lines]
        for line in self._open():
            number = plain(self.numbers[line]) if self.numbers else ""
            row = int(number) - 1 if number.isdecimal() else -1
            if 0 <= row < len(self.table) and (not names or shows(line, row, names)):
                self.rows[line] = row
            elif self._are_telling and len(found := self.shared.rows_shown(line, names)) == 1:
                self.rows[line] = found[0]

    def match_rows(self, is_whole: bool) -> None:
        """Match a table, in which each line is another row. `is_whole` if it is not just a part."""
        is_same = self.names == self.content != [] and self.shared.ours == self.shared.theirs
        if is_same and not self.is_export:
            self.rows = [*range(len(self.table))]
            return
        self._keep_best_of_repeats()
        by_id = self._match_ids()
        self._keep_best_of_repeats()
        if self.is_export and self.id:
            self._refuse_other_ids(self.id)
        self._refuse_other_rows(by_id, is_table=True, is_whole=is_whole)
        if self._open() and self._are_telling:
            self._match_cells() if is_whole or self._are_distinct else self._match_run()
        found = len(self.file) - len(self._open())
        if is_whole and not self.is_export and found < min(len(self.file), len(self.table)) / 2:
            raise OtherRowsError(f"{self.file.source} has other rows than the project.")

    def differences(self) -> Iterator[tuple[str, int, str, str]]:
        """Yield the column, the line, our cell and the file's, wherever the two are not equal."""
        for name in self.names:
            ours, theirs = self.shared.ours[name], self.shared.theirs[name]
            for line, row in enumerate(self.rows):
                if row is not None and ours[row] != theirs[line]:
                    yield name, line, ours[row], theirs[line]

    def _open(self) -> list[int]:
        return [line for line, row in enumerate(self.rows) if row is None]

    def _match_ids(self) -> set[int]:
        if not ((lines := self._open()) and self.id):
            return set()
        ours, theirs = self.shared.ours[self.id], self.shared.theirs[self.id]
        exact = places(ours)
        for line in (line for line in lines if theirs[line].strip()):
            found = exact.get(cell := theirs[line]) or self.shared.rows_with(self.id, cell)
            if len(found) == 1 and (cell in exact or is_respelled(ours[found[0]], cell)):
                self.rows[line] = found[0]
        return {line for line in lines if self.rows[line] is not None}

    def _keep_best_of_repeats(self) -> None:
        """A line that was copied to make a new row still has the old one's key."""
        repeated = {row for row, count in Counter(self.rows).items() if count > 1}
        for row, lines in places(row if row in repeated else None for row in self.rows).items():
            if row is not None:
                lines.sort(key=lambda line: len(self.shared.unlike(line, row, self.names)))
                for line in lines[1:]:
                    self.rows[line] = None

    def _match_cells(self) -> None:
        """Equal rows pair off in order. If the order has changed, their labels tell them apart."""
        start = self.rows.copy()
        self._pair_off(self.names)
        paired = [row for row, old in zip(self.rows, start, strict=True) if row not in (old, None)]
        if paired != sorted(paired):
            self.rows = start
            self._pair_off(
                [n for n in self.table.columns if name_key(n) in self._theirs], self._is_typed
            )
            self._pair_off(self.names, self._is_typed, but=self._labeled)
            self._pair_off(self.names)
        free = set(range(len(self.table))) - set(self.rows)
        for line in self._open() if free else ():
            is_in_place = line in free and self.shared.shows(line, line, self.names)
            found = [line] if is_in_place else self.shared.rows_shown(line, self.names)
            self.rows[line] = next((row for row in found if row in free), None)
            free.discard(self.rows[line])

    def _pair_off(
        self, names: list[str], lines: Container[int] | None = None, but: Container[str] = ()
    ) -> None:
        """Give each open line, or each of the `lines`, the first free row with equal cells."""
        taken = set(self.rows)
        rows = places(zip(*(self.table.columns[name] for name in names), strict=True))
        free = {
            cells: (row for row in each if row not in taken and self.keys[row] not in but)
            for cells, each in rows.items()
        }
        cells = [*zip(*(self._theirs[name_key(name)] for name in names), strict=True)]
        for line in self._open():
            if cells[line] in free and (lines is None or line in lines):
                self.rows[line] = next(free[cells[line]], None)

    def _match_run(self) -> None:
        """Where many rows are equal, a line is an old row only in a run of them from the top."""
        ours, theirs = (
            [*zip(*each.values(), strict=True)] for each in (self.shared.ours, self.shared.theirs)
        )
        added = {*self._record.fact("added", [])}
        for start in (row for row, cells in enumerate(ours) if cells == theirs[0]):
            count = min(len(theirs), len(ours) - start)
            run = next((n for n in range(count) if ours[start + n] != theirs[n]), count)
            is_again = run == len(theirs) and self.keys[start] in added
            if is_again or (run >= LEAST_RUN and len({*theirs[:run]}) > 1):
                for line in {*self._open()}.intersection(range(run)):
                    self.rows[line] = start + line
                return

    @cached_property
    def _is_typed(self) -> set[int]:
        columns = (self._theirs[name] for name in self.label_columns & self._theirs.keys())
        return {line for cells in columns for line, cell in enumerate(cells) if cell.strip()}

    @cached_property
    def _labeled(self) -> set[str]:
        return {key for column in self.label_columns for key in self._record.labels(column)}

    @cached_property
    def _are_distinct(self) -> bool:
        return len({*zip(*self.shared.ours.values(), strict=True)}) >= 0.9 * len(self.table)

    @cached_property
    def _are_telling(self) -> bool:
        """Whether the shared columns tell the rows apart nearly as well as all but the id do."""
        shared, whole = (
            len({*zip(*(self.table.columns[name] for name in names), strict=True)})
            for names in (self.names, [name for name in self.content if name != self._id_of_table])
        )
        return shared >= max(1, 0.9 * whole)

    def _refuse_other_ids(self, id: str) -> None:
        ids = set(self.shared.ours[id])
        for line, row in enumerate(self.rows):
            is_known = self.shared.theirs[id][line] in ids
            if row is not None and is_known and self.shared.unlike(line, row, [id]):
                raise self._other_row(line, row, id)

    def _refuse_other_rows(self, by_id: set[int], is_table: bool, is_whole: bool = True) -> None:
        """Neither an id nor a key overrules cells that plainly show another row."""
        if not (changed := {line for _, line, *_ in self.differences()}):
            return
        rows = {n: row for n, row in enumerate(self.rows) if n in changed and row is not None}
        doubts = self.shared.doubts(rows, self.id, gaps_count=is_table)
        moved = [line for line in doubts if doubts[line].shows_another]
        of_ids = {line: doubts[line] for line in sorted(by_id & doubts.keys())}
        unrelated = [line for line in of_ids if of_ids[line].is_unrelated]
        if not is_table:
            others = [line for line in of_ids if of_ids[line].differs]
            wrong = [line for line in of_ids if of_ids[line].shows_another] + unrelated
        else:
            others = [line for line in of_ids if of_ids[line].is_rewritten]
            wrong = [line for line in unrelated if self.keys[rows[line]] in self._labeled]
            wrong = [line for line in wrong if not (is_whole and line in self._is_typed)]
        if not is_whole and len(self.names) <= 2:  # the row's only cell, which --add is to change
            self._warn_of_rewritten(wrong)
            wrong = []
        # One edit may happen to make a row like another, and --add may rewrite a few.
        wrong += moved if len(moved) > max(1, len(doubts) / 2) else []
        wrong += (
            others if len(others) > max(0 if is_whole else FEW_REWRITTEN, len(by_id) / 2) else []
        )
        if wrong:
            raise self._other_row(wrong[0], rows[wrong[0]], doubts[wrong[0]].column)

    def _warn_of_rewritten(self, lines: list[int]) -> None:
        if lines:
            log.warning(
                "%d labeled rows get wholly other cells by their ids, and keep their labels; the "
                "first is in %s",
                len(lines),
                self.file.where(lines[0]),
            )

    def _other_row(self, line: int, row: int, name: str) -> OtherRowsError:
        ours, theirs = self.shared.ours[name][row], self.shared.theirs[name][line]
        return OtherRowsError(
            f"{self.file.where(line)} has {shorten(theirs, 40)!r} in the column {name!r}, but the "
            f"row that it names has {shorten(ours, 40)!r} ({self.table.where(row)}). It is of "
            "another table, or its ids or keys have shifted."
        )

"""Find the project's row for each line of a file: by key, by id, by number, or by its cells."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from jointgraph.errors import InputError
from jointgraph.features.column_kinds import id_column
from jointgraph.project.damage import is_respelled, plain
from jointgraph.project.likeness import SharedColumns, places
from jointgraph.project.record import Record
from jointgraph.tables.own_columns import keys_shown, row_column, without_own_columns
from jointgraph.tables.table import Table, name_key, shorten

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

    @cached_property
    def id(self) -> str | None:
        is_there = name_key(self._named_id or "") in map(name_key, self.table.columns)
        found = id_column(self.table, self._named_id if is_there else None)
        return found if found in self.names else None

    def match_labels(self) -> None:
        """Match a file of labels. It may have few columns, and name a row more than once."""
        if self.is_export and self.id:
            self._refuse_other_ids(self.id)
        self._refuse_other_rows(self._match_ids(), most_rewritten=None)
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
        self._refuse_other_rows(by_id, most_rewritten=0 if is_whole else FEW_REWRITTEN)
        if self._open() and self._are_telling:
            self._match_cells()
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
        """Equal rows pair off in order, those with equal labels first. Damaged ones follow."""
        free = set(range(len(self.table))) - set(self.rows)
        for names in [n for n in self.table.columns if name_key(n) in self._theirs], self.names:
            rows = places(zip(*(self.table.columns[name] for name in names), strict=True))
            left = {cells: (row for row in each if row in free) for cells, each in rows.items()}
            lines = [*zip(*(self._theirs[name_key(name)] for name in names), strict=True)]
            for line in (line for line in self._open() if lines[line] in left):
                self.rows[line] = next(left[lines[line]], None)
                free.discard(self.rows[line])
        for line in self._open() if free else ():
            is_in_place = line in free and self.shared.shows(line, line, self.names)
            found = [line] if is_in_place else self.shared.rows_shown(line, self.names)
            self.rows[line] = next((row for row in found if row in free), None)
            free.discard(self.rows[line])

    @cached_property
    def _are_telling(self) -> bool:
        """Whether the shared columns tell the rows apart nearly as well as all but the id do."""
        id = id_column(self.table, None)
        shared, whole = (
            len({*zip(*(self.table.columns[name] for name in names), strict=True)})
            for names in (self.names, [name for name in self.content if name != id])
        )
        return shared >= max(1, 0.9 * whole)

    def _refuse_other_ids(self, id: str) -> None:
        ids = set(self.shared.ours[id])
        for line, row in enumerate(self.rows):
            is_known = self.shared.theirs[id][line] in ids
            if row is not None and is_known and self.shared.unlike(line, row, [id]):
                raise self._other_row(line, row, id)

    def _refuse_other_rows(self, by_id: set[int], most_rewritten: int | None) -> None:
        """Neither an id nor a key overrules cells that plainly show another row.

        A table's cells may have been edited. For a file of labels, `most_rewritten` is None.
        """
        changed = {line for _, line, *_ in self.differences()}
        if not changed:
            return
        shared, is_table = self.shared, most_rewritten is not None
        weights = {name: weight for name, weight in shared.weights.items() if name != self.id}
        rows = {
            line: row for line, row in enumerate(self.rows) if line in changed and row is not None
        }
        unlike = {
            line: names for line in rows if (names := shared.unlike(line, rows[line], weights))
        }
        main = next(iter(weights), None)
        moved = [n for n in unlike if main in unlike[n] and shared.rows_shown(n, weights)]
        # In a table, one edit may happen to make a row like another.
        wrong = moved if len(moved) > max(1, len(unlike) / 2) else []
        wrong = wrong or [line for line in moved if line in by_id and not is_table]

        labeled = {key for column in self.label_columns for key in self._record.labels(column)}
        others = []
        for line in sorted(by_id & unlike.keys()):
            new = [name for name in unlike[line] if not shared.is_edited(line, rows[line], name)]
            if len(new) == len(weights) > 1 and (self.keys[rows[line]] in labeled or not is_table):
                wrong.append(line)
            if (
                sum(weights[n] for n in (new if is_table else unlike[line]))
                > sum(weights.values()) / 2
            ):
                others.append(line)
        if len(others) > max(most_rewritten or 0, len(by_id) / 2):
            wrong += others
        if wrong:
            raise self._other_row(wrong[0], rows[wrong[0]], unlike[wrong[0]][0])

    def _other_row(self, line: int, row: int, name: str) -> OtherRowsError:
        ours, theirs = self.shared.ours[name][row], self.shared.theirs[name][line]
        return OtherRowsError(
            f"{self.file.where(line)} has {shorten(theirs, 40)!r} in the column {name!r}, but the "
            f"row that it names has {shorten(ours, 40)!r} ({self.table.where(row)}). It is of "
            "another table, or its ids or keys have shifted."
        )

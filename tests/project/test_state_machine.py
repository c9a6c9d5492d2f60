"""Whatever a person does, in whatever order, the project has the labels that a dict would have."""

import random
import shutil
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

pytestmark = pytest.mark.slow

NAMES = st.sampled_from(["1.10", "Accès", "bug"])
ROWS = st.integers(0, 1000)
LABELS = st.dictionaries(ROWS, NAMES, min_size=1, max_size=4)


def damaged(row):
    """As a spreadsheet saves it that has read the UTF-8 as Windows-1252."""
    year, month, day = row["opened"].split("-")
    row = row | {"id": f"{float(row['id']):.5E}", "opened": f"{int(month)}/{int(day)}/{year}"}
    return {
        name: "1.1" if cell == "1.10" else cell.encode().decode("cp1252")
        for name, cell in row.items()
    }


class Person(RuleBasedStateMachine):
    def __init__(self, desk):
        super().__init__()
        self.desk, self.table, self.files, self.numbers = desk, desk.table(18, 9), [], count(18)
        self.rows, self.fixed = [*range(18)], {0, 1, 2}
        """Those keep their labels, so that every class has one."""
        self.expected = {n: row["label"] for n, row in enumerate(self.table) if row["label"]}
        desk.start(self.table)

    def chosen(self, labels):
        free = [n for n in self.rows if n not in self.fixed]
        return {free[place % len(free)]: name for place, name in labels.items()}

    @rule(labels=LABELS)
    def label_in_the_page_and_be_killed(self, labels):
        self.desk.give(labels := self.chosen(labels))
        self.expected |= labels

    @rule(
        labels=LABELS,
        removed=ROWS,
        seed=st.integers(0, 9),
        harm=st.booleans(),
        append=st.booleans(),
        kill_at=st.integers(0, 20),
    )
    def edit_the_export(self, labels, removed, seed, harm, append, kill_at):
        """It may be older than the page's labels. Only the cells that change count."""
        rows, labels = self.desk.read(), self.chosen({removed: ""} | labels)
        for row in rows:
            if (name := labels.get(n := self.desk.number(row), row["label"])) != row["label"]:
                if name or self.expected.get(n) == row["label"]:
                    self.expected[n] = name
                row["label"] = name
        random.Random(seed).shuffle(rows)
        rows = [*map(damaged, rows)] if harm else rows
        if append:
            self.rows.append(n := next(self.numbers))
            rows.append(self.desk.row(n, "bug"))
            self.expected[n] = "bug"
        self.desk.save(rows, self.desk.predictions)
        self.killed_run(kill_at)
        self.reopen()

    def killed_run(self, step):
        """Leave the folder as it was before one of the run's moves of a file."""
        out, snapshot, steps, replace = (
            self.desk.out,
            self.desk.folder / "killed",
            count(),
            Path.replace,
        )

        def watched(path, target):
            if next(steps) == step:
                shutil.copytree(out, snapshot)
            return replace(path, target)

        with patch.object(Path, "replace", watched):
            self.desk.run(out)
        if snapshot.exists():
            shutil.rmtree(out)
            snapshot.rename(out)

    @rule(labels=LABELS)
    def merge_a_new_file(self, labels):
        """A row of its own tells it from the earlier files."""
        labels, self.rows = self.chosen(labels), [*self.rows, own := next(self.numbers)]
        self.fixed.add(own)
        added = self.desk.save([self.desk.row(own)], "new.csv")
        rows = [
            {"id": self.desk.id(n), "label": name} for n, name in (labels | {own: "bug"}).items()
        ]
        self.files.append(self.desk.save(rows, f"labels-{len(self.files)}.csv"))
        self.expected |= labels | {own: "bug"}
        self.reopen("--add", added, "--labels", self.files[-1])

    @precondition(lambda self: self.files)
    @rule(place=ROWS, is_renamed=st.booleans())
    def merge_an_old_file(self, place, is_renamed):
        file = self.files[place % len(self.files)]
        copy = self.desk.folder / f"copy-{next(self.numbers)}.csv"
        self.reopen("--labels", shutil.copy(file, copy) if is_renamed else file)

    @rule(place=ROWS, name=NAMES, seed=st.integers(0, 9))
    def type_into_the_first_table_and_let_it_grow(self, place, name, seed):
        row = self.table[place % len(self.table)]
        if (n := self.desk.number(row)) not in self.fixed and row["label"] != name:
            row["label"] = self.expected[n] = name
        self.rows.append(new := next(self.numbers))
        self.table.append(self.desk.row(new))
        random.Random(seed).shuffle(self.table)
        self.desk.start(self.table)
        self.check()

    @rule()
    def go_on_in_a_copy(self):
        self.desk.run(self.desk.out, "--out", copy := self.desk.folder / "copy")
        shutil.rmtree(self.desk.out)
        copy.rename(self.desk.out)
        self.check()

    def reopen(self, *options):
        self.desk.run(self.desk.out, *options)
        self.check()

    def check(self):
        assert self.desk.labels() == {n: name for n, name in self.expected.items() if name}
        cells = [
            {name: row[name] for name in ("id", "opened", "text")} | {"label": ""}
            for row in self.desk.read()
        ]
        assert sorted(cells, key=self.desk.number) == [*map(self.desk.row, self.rows)]
        assert not [*self.desk.out.glob(".*")]

    def teardown(self):
        self.reopen()


def test_no_label_is_lost_or_misplaced(new_desktop):
    run_state_machine_as_test(
        lambda: Person(new_desktop()), settings=settings(max_examples=8, stateful_step_count=10)
    )

import csv
from contextlib import contextmanager
from unittest.mock import Mock, patch

import pytest

from jointgraph.cli.main import main
from jointgraph.labeling.output import picture
from jointgraph.labeling.reading.options import Options
from jointgraph.review import state
from jointgraph.review.opening import opened_review

CLASSES = ("1.10", "Accès", "bug")
WORDS = ("invoice fee réglé", "login password é", "crash error freeze")


class Desktop:
    """A person's files and commands. Row n is of the class n % 3, and has an id of 18 digits."""

    def __init__(self, folder, capsys):
        self.folder, self.out, self.capsys = folder, folder / "out", capsys
        self.predictions, self.workbook = self.out / "predictions.csv", self.out / "next-rows.xlsx"

    @staticmethod
    def id(n):
        return str(202501060000000001 + n)

    def row(self, n, label="", has_id=True):
        cells = {"opened": f"2025-01-{n % 28 + 1:02}", "text": f"{WORDS[n % 3]} case w{n}x"}
        return ({"id": self.id(n)} if has_id else {}) | cells | {"label": label}

    def table(self, rows=30, labeled=6, has_id=True):
        return [self.row(n, CLASSES[n % 3] * (n < labeled), has_id) for n in range(rows)]

    def save(self, rows, name="table.csv", encoding="utf-8"):
        with (path := self.folder / name).open(
            "w", encoding=encoding, errors="replace", newline=""
        ) as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        return path

    def read(self, path=None):
        with (path or self.predictions).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    @staticmethod
    def number(row):
        return int(row["text"].rpartition("w")[2].partition("x")[0])

    def labels(self, folder=None, column="label"):
        rows = self.read((folder or self.out) / "predictions.csv")
        return {self.number(row): row[column] for row in rows if row[column]}

    def run(self, *arguments, code=0):
        found = main(["label", *map(str, arguments)])
        printed = "".join(self.capsys.readouterr())
        assert found == code, printed
        return printed

    def start(self, rows=None, *options, code=0):
        table = self.save(rows or self.table())
        return self.run(table, "--label", "label", "--out", self.out, *options, code=code)

    def type_in(self, labels, column="label"):
        rows = self.read()
        for row in rows:
            row[column] = labels.get(self.number(row), row[column])
        return self.save(rows, self.predictions)

    @contextmanager
    def page(self, source=None, **options):
        """A review that is killed before any refit."""
        with (
            patch.object(
                state, "Refitter", lambda *_: Mock(suggestions=None, fault=None, is_busy=False)
            ),
            opened_review(source or self.out, self.out, Options.of(**options)) as review,
        ):
            yield review

    def give(self, labels, **options):
        with self.page(**options) as review:
            texts = review.request.data.table.columns["text"]
            for row, n in enumerate(self.number({"text": text}) for text in texts):
                if n in labels:
                    review.label(row, labels[n], review.labels.names[row], bool(labels[n]))

    def contents(self):
        return {path.name: path.read_bytes() for path in self.out.iterdir()}


@pytest.fixture
def new_desktop(tmp_path_factory, capsys, monkeypatch):
    monkeypatch.setattr(picture, "MAX_NODES", 25)
    return lambda: Desktop(tmp_path_factory.mktemp("desktop"), capsys)


@pytest.fixture
def desk(new_desktop):
    return new_desktop()


@pytest.fixture
def first():
    """The labels of the default table."""
    return {n: CLASSES[n % 3] for n in range(6)}

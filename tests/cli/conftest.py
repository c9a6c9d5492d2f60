import csv
import json
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pytest

from jointgraph.cli.main import main
from jointgraph.labeling.output import picture


@dataclass
class Run:
    code: int
    printed: str
    out: Path

    @property
    def rows(self):
        assert self.code == 0, self.printed
        path = self.out / "predictions.csv" if self.out.is_dir() else self.out
        with path.open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    @property
    def summary(self):
        return json.loads((self.out / "summary.json").read_text(encoding="utf-8"))

    @property
    def report(self):
        return (self.out / "report.html").read_text(encoding="utf-8")

    def column(self, name):
        return [row[name] for row in self.rows]

    @property
    def predictions(self):
        return [(row["predicted_label"], row["confidence"]) for row in self.rows]


@pytest.fixture
def command(tmp_path, capsys, monkeypatch):
    """Run a command in this process, by default into a fresh --out."""
    monkeypatch.setattr(picture, "MAX_NODES", 25)  # too few for t-SNE, the slowest step
    numbers = count()

    def command(*arguments, out=None):
        out = out or tmp_path / f"out{next(numbers)}"
        code = main([*map(str, arguments), "--out", str(out)])
        return Run(code, "".join(capsys.readouterr()), out)

    return command


@pytest.fixture
def save(tmp_path):
    """Save rows, or a dict of columns, with Python's own CSV writer."""

    def save(rows, name="table.csv"):
        if isinstance(rows, dict):
            rows = [
                dict(zip(rows, cells, strict=True)) for cells in zip(*rows.values(), strict=True)
            ]
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        return tmp_path / name

    return save


@pytest.fixture
def label(command, save):
    def label(table, *options, out=None):
        path = table if isinstance(table, Path) else save(table)
        return command("label", path, "--label", "label", *options, out=out)

    return label


@pytest.fixture
def tickets(root):
    """The first 150 rows of the example."""
    with (root / "examples" / "tickets.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))[:150]

import csv
import json
import re
import subprocess
import sys

from jointgraph.cli import main, workflow


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "jointgraph", "label", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--unlabeled-marker" in result.stdout
    assert not re.search(r"\| +(numpy|scipy|sklearn|snakemake|torch)$", result.stderr, re.MULTILINE)


def test_run_hands_its_arguments_over_untouched(monkeypatch):
    monkeypatch.setattr(workflow, "add_commands", lambda subparsers: subparsers.add_parser("run"))
    arguments = ["--cores", "2", "-h", "--version", "--", "all"]
    assert main.parse_arguments(["run", *arguments]).snakemake_args == arguments


def test_the_example(root, tmp_path, capsys):
    example = root / "examples" / "tickets.csv"
    assert main.main(["label", str(example), "--label", "label", "--out", str(tmp_path)]) == 0
    printed = capsys.readouterr().out
    assert "500 rows, 80 labeled, 420 to label" in printed
    assert "ignored: id (id), opened (dates)" in printed
    assert float(re.search(r"Accuracy, .*: ([\d.]+)% \(95% interval", printed)[1]) > 75

    with example.open(newline="") as given, (tmp_path / "predictions.csv").open(newline="") as made:
        before, after = list(csv.reader(given)), list(csv.reader(made))
    assert [row[:5] for row in after] == before
    assert after[0][5:] == [
        "predicted_label",
        "confidence",
        "review_priority",
        "flag",
        "runner_up",
        "row_key",
        "review_reason",
    ]
    assert all(row[4] in ("", row[5]) and 0 <= float(row[6]) <= 1 for row in after[1:])
    assert sorted(int(row[7]) for row in after[1:] if not row[4]) == list(range(1, 421))
    assert "T-0013" in [row[0] for row in after if row[8] == "suspect label"]

    summary = json.loads((tmp_path / "summary.json").read_text())
    assert summary["interval"][0] < summary["accuracy"] < summary["interval"][1]
    assert f"{summary['accuracy']:.1%} (95%" in printed
    assert [each["labels"] for each in summary["classes"]] == [15, 28, 12, 25]

    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count("</title></circle>") == 500
    assert "T-0013" in page.partition("Labels that look wrong")[2].partition("<h2>")[0]
    assert not re.search(r"<script|<link|src=|href=|url\(", page)

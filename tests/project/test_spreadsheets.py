"""What spreadsheets do to cells: by example, and in LibreOffice itself."""

import shutil
import subprocess

import openpyxl
import pytest

from jointgraph.project.damage import is_damaged

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        *[("1.10", each) for each in ("1.1", "1,1", "01. Okt", "1-Oct")],
        *[
            ("202501060000000001", each)
            for each in ("2.02501E+17", "2,03E+17", "202501060000000000")
        ],
        *[("2025-01-06", each) for each in ("1/6/2025", "06.01.25", "6-Jan-25", "45663")],
        *[
            ("Accès", each)
            for each in ("AccÃ¨s", "Acc?s", "Acc??s", "Acces", "Accčs", "Acc\ufffds")
        ],
        ("2025-01-06 14:30:12", "1/6/2025 2:30 PM"),
        ("007", "7"),
        ("0.123456789012", "0.123456789"),
        ("true", "WAHR"),
        ("MARCH1", "1-Mar"),
        ("投诉", "??"),
        ("+1 555 0100", "#NAME?"),
    ],
)
def test_damage(ours, theirs):
    assert is_damaged(ours, theirs)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("202501060000000001", "202501060000000002"),
        ("100000000001", "100000000002"),
        ("2025-01-06", "2025-06-01"),
        ("1/1/2025", "1/16/2025"),
        ("2025-01-06", "1/7/2025"),
        ("3.14", "3"),
        ("投诉", "咨询"),
        ("Acces", "Accès"),
        ("a " * 300 + "b", "a " * 300 + "c"),
        ("bug", ""),
    ],
)
def test_edits(ours, theirs):
    assert not is_damaged(ours, theirs)


@pytest.fixture(scope="module")
def convert(tmp_path_factory):
    if not (office := shutil.which("soffice")):
        pytest.skip("there is no LibreOffice on the PATH")
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}"

    def convert(path, kind, *options):
        out = tmp_path_factory.mktemp("converted")
        command = [
            office,
            profile,
            "--headless",
            *options,
            "--convert-to",
            kind,
            "--outdir",
            out,
            path,
        ]
        subprocess.run(command, check=True, capture_output=True, timeout=120)
        return next(out.iterdir())

    return convert


CSV = "csv:Text - txt - csv (StarCalc):"


@pytest.mark.parametrize(
    ("opened_as", "saved_as"),
    [
        ("44,34,76,1,,1033,false,true", CSV + "59,34,1"),
        ("44,34,1,1,,1033,false,true", CSV + "44,34,76"),
        ("44,34,76", "xlsx"),
    ],
    ids=["saved as Windows-1252", "opened as Windows-1252", "saved as a workbook"],
)
def test_predictions_go_through_libreoffice(desk, first, convert, opened_as, saved_as):
    desk.start()
    desk.type_in(typed := {20: "1.10", 21: "Accès", 2: "1.10"})
    saved = convert(convert(desk.predictions, "ods", f"--infilter=CSV:{opened_as}"), saved_as)
    assert b"202501060000000002" not in saved.read_bytes()
    desk.start(None, "--out", other := desk.folder / "other")
    desk.run(other, "--labels", saved)
    assert desk.labels(other) == first | typed
    shutil.copy(saved, desk.predictions)
    assert "cells outside the label column differ" in desk.run(desk.out)
    assert desk.labels() == first | typed
    assert [row["id"] for row in desk.read()] == [row["id"] for row in desk.table()]


@pytest.mark.parametrize("kind", ["xlsx", "ods", "xls", CSV + "44,34,76"])
def test_the_workbook_goes_through_libreoffice(desk, first, convert, kind):
    desk.start()
    book, typed = openpyxl.load_workbook(desk.workbook), {}
    header, *lines = book.active.iter_rows()
    for line, name in zip(lines, ["1.10", "Accès", "007"], strict=False):
        row = {head.value: cell for head, cell in zip(header, line, strict=True)}
        row["label"].value = typed[int(row["row"].value) - 1] = name
    book.save(filled := desk.folder / "filled.xlsx")
    desk.run(desk.out, "--labels", convert(filled, kind))
    assert desk.labels() == first | typed

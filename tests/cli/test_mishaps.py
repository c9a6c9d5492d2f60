"""What happens to files between two commands."""

import gzip
import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from jointgraph import load
from jointgraph.cli.main import main
from jointgraph.errors import InputError
from jointgraph.labeling.reading.class_file import described_classes

pytestmark = pytest.mark.slow


def test_two_label_columns_are_an_error(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["label", "t.csv", "--label", "topic", "--label", "mood", "--out", "out"])
    assert "given twice: 'topic' and 'mood'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda name, row: name + " b" * (name == "Accès") * (row % 2), "'Accès' and 'Accès b'"),
        (lambda name, row: name or "Acces" * (row > 145), "'Accès' and 'Acces'"),
        (lambda name, row: name or "Accèss" * (row > 140), "'Accès' and 'Accèss'"),
        (lambda name, row: name or "refunds" * (row > 145), None),
    ],
)
def test_classes_that_changed_since_the_last_round(label, save, tickets, change, said):
    names = {"billing": "1.1", "bug": "1.10", "account": "007", "delivery": "Accès", "": ""}
    first = label([row | {"label": names[row["label"]]} for row in tickets])
    rows = [row | {"label": change(row["label"], at)} for at, row in enumerate(first.rows)]
    printed = label(save(rows, first.out / "predictions.csv")).printed
    assert said in printed if said else "spelled much like" not in printed


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["predictions.csv", "summary.json"])
@pytest.mark.parametrize("blocked", ["open", "replace"])
def test_a_file_in_use_changes_nothing(label, tickets, monkeypatch, name, blocked):
    out = label(tickets).out
    (out / "predictions.csv").write_text("edited")
    before, original = contents(out), getattr(Path, blocked)

    def in_use(path, *arguments, **options):
        if out / name in (path, *arguments) and arguments[:1] not in [("rb",), ()]:
            raise PermissionError(13, "Permission denied")
        return original(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, blocked, in_use)
        run = label(tickets[:140], out=out)
    assert (run.code, contents(out)) == (2, before)
    assert f"{name} is open in another program" in run.printed
    assert ("[2/3]" in run.printed) == (blocked == "replace")


def test_a_model_with_any_array_changed_is_named(label, tickets):
    path = label(tickets).out / "model.npz"
    whole, arrays = path.read_bytes(), dict(np.load(path))
    for name, array in arrays.items():
        np.savez(path, **arrays | {name: array[:-1] if array.ndim else np.zeros(2)})
        with pytest.raises(InputError, match=r"model\.npz is cut off, damaged"):
            load(path)
    # One dimension fewer in a header: NumPy alone would not read on to the checksum.
    shape = str(arrays["landmarks/points"].shape).encode()
    path.write_bytes(whole.replace(shape, shape.replace(b"(1", b"( ")))
    with pytest.raises(InputError, match="CRC"):
        load(path)


def test_predict_takes_dicts(label, tickets, save):
    model, rows = load(label(tickets).out), tickets[:3]
    expected = model.predict(save(rows)).confidence.tolist()
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    assert model.predict(rows).confidence.tolist() == pytest.approx(expected)
    assert model.predict(columns).confidence.tolist() == pytest.approx(expected)
    assert model.predict(rows[0]).confidence.tolist() == pytest.approx(expected[:1], abs=1e-5)
    for wrong in ["a text"], 5, {"text": ["a", "b"], "channel": ["chat"]}:
        with pytest.raises(InputError, match="dict"):
            model.predict(wrong)


def zipped(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("classes", content)
    return file.getvalue()


CLASSES = {"billing": "fees and refunds", "bug": "the app crashes"}


@pytest.mark.parametrize("packing", ["", ".gz", ".zip"])
@pytest.mark.parametrize(
    ("name", "header", "between"),
    [
        ("c.txt", "", ": "),
        ("c.txt", "name: description\n", ": "),
        ("c.txt", "Klasse\tBeschreibung\n", "\t"),
        ("c.txt", "name,description\n", ","),
        ("c.csv", "", ","),
        ("c.csv", "catégorie;définition\n", ";"),
        ("c.csv", "Thema;Beschreibung\n", ";"),
        ("c.json", None, None),
    ],
)
def test_the_file_of_classes_is_read_like_any_table(tmp_path, name, header, between, packing):
    text = json.dumps(CLASSES)
    if between:
        text = header + "".join(f"{name}{between}{about}\n" for name, about in CLASSES.items())
    pack = {"": bytes, ".gz": gzip.compress, ".zip": zipped}[packing]
    (path := tmp_path / (name + packing)).write_bytes(pack(text.encode()))
    assert described_classes(path) == CLASSES


def test_a_header_in_an_unknown_language_is_named(tmp_path, caplog):
    (path := tmp_path / "c.csv").write_text("luokka,kuvaus\nbilling,fees due\nbug,it crashes\n")
    assert [*described_classes(path)] == ["luokka", "billing", "bug"]
    assert "'luokka', counts as a class. If it is a header" in caplog.text


@pytest.mark.parametrize(
    "first", ["DESC: description of things", "pii: phone, name, address", "name"]
)
def test_a_first_class_may_look_like_a_header(tmp_path, first):
    (path := tmp_path / "c.txt").write_text(f"{first}\nemail\nphone\n")
    assert [*described_classes(path)] == [first.partition(":")[0], "email", "phone"]

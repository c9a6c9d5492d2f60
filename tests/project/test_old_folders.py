"""Folders that the releases wrote go on, whole."""

import json
import shutil

import pandas as pd
import pytest

from jointgraph import label_table

pytestmark = pytest.mark.slow


@pytest.fixture
def old(desk, root):
    def old(name):
        shutil.copytree(root / f"tests/cli/format_{name}", desk.out)
        return desk.read(), json.loads((desk.out / "summary.json").read_text())

    return old


def column(rows, name="label"):
    return [row[name] for row in rows]


@pytest.mark.parametrize(
    "name", ["2/all-kinds", "3/two-rounds", "4/two-rounds", "5/two-rounds", "4/links", "5/links"]
)
def test_a_folder_goes_on_with_its_rows_options_history_and_links(desk, old, name):
    rows, before = old(name)
    typed = next(row for row in rows if not row["label"])
    typed["label"] = max(column(rows))
    desk.save(rows, desk.predictions)
    for _ in range(2):
        desk.run(desk.out)
        after, own = (
            json.loads((desk.out / "summary.json").read_text()),
            [*rows[0]].index("predicted_label"),
        )
        assert [[*row.items()][:own] for row in desk.read()] == [
            [*row.items()][:own] for row in rows
        ]
        assert after["options"].items() >= before["options"].items()
        assert after["history"][:-1] == before["history"]
        assert after["table"] == before.get("table", before["source"])
        assert after["by_priority"] == before.get("by_priority", len(before["history"]) > 1)
        assert (after["links"] or {}).get("used") == (before.get("links") or {}).get("used")
        assert not [*desk.out.glob("*edited*")]


def test_a_record_of_format_1_has_its_rows_labels_draws_and_history(desk, root):
    stored = root / "tests/project/format_1"
    desk.out.mkdir()
    shutil.copy(stored / "project.sqlite", desk.out)
    desk.run(desk.out)
    for name in "id", "text", "label", "row_key":
        assert column(desk.read(), name) == column(desk.read(stored / "predictions.csv"), name)
    before, after = (json.loads((f / "summary.json").read_text()) for f in (stored, desk.out))
    assert after["options"].items() >= before["options"].items()
    assert after["history"][0] == before["history"][0]
    assert [after["sample"][key] for key in ("audit", "skipped", "assumed")] == [1, 1, 30]


def test_the_first_table_does_not_undo_an_old_folders_correction(desk, old, root):
    rows, _ = old("5/two-rounds")
    for _ in range(2):
        desk.run(root / "tests/cli/format_5/tickets.csv", "--label", "label", "--out", desk.out)
        assert column(desk.read()) == column(rows)


def test_another_table_does_not_replace_an_old_folders_labels(desk, old):
    old("5/two-rounds")
    assert "only copy" in desk.start(code=2)


@pytest.mark.parametrize("step", [1, -1])
def test_pending_labels_land_on_their_rows_and_in_their_column(desk, old, step):
    rows, _ = old("5/pending")
    desk.save(rows[::step], desk.predictions)
    open_rows = [row for row in rows if not row["label"]][-3:]
    for row, name in zip([*open_rows, rows[1]], ["bug", "1.10", "Accès", "billing"], strict=True):
        row["label"] = name
    desk.run(desk.out, "--label", "channel", "--ignore", "label")
    assert column(desk.read()) == column(rows[::step])
    assert column(desk.read(), "channel") == column(rows[::step], "channel")
    assert not (desk.out / "new-labels.jsonl").exists()


def test_a_frame_with_the_attrs_of_version_0_1_goes_on(desk, old):
    _, before = old("5/links")
    frame, links = pd.read_csv(desk.predictions), pd.read_csv(desk.out / "links.csv")
    kept = {key: before[key] for key in ("format", "jointgraph", "history", "classes", "table")}
    kept["options"] = before["options"] | {"links": "links.csv"}
    frame.attrs["jointgraph"] = kept | {"links": json.dumps(links.iloc[:, :2].to_dict("list"))}
    after = label_table(frame).summary
    assert (after["labels"], after["links"]["used"]) == (before["labels"], len(links))

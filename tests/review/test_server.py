"""The server's guards and its record, with no browser and no refit."""

from io import BytesIO

import numpy as np
import pandas as pd
import pytest

import jointgraph
from jointgraph.errors import InputError
from jointgraph.labeling.reading.opening import read_request
from jointgraph.labeling.reading.options import Options
from jointgraph.review import state as state
from jointgraph.review import worker
from jointgraph.review.opening import opened_review
from jointgraph.review.server import application

pytestmark = pytest.mark.slow

OWN = {"Origin": "http://localhost"}


@pytest.fixture
def client(review):
    return application(review(), "token", "once").test_client()


def give(client, row, name, headers=OWN):
    return client.post(
        "/token/label",
        json={"row": row, "label": name, "shown": "", "is_new": True},
        headers=headers,
    )


def labels(folder):
    return read_request(folder, Options.of()).data.table.columns["label"]


def test_only_the_page_itself_is_served(client, folder):
    assert client.get("/token/next").status_code == 200
    assert "default-src 'none'" in client.get("/token/next").headers["Content-Security-Policy"]
    for path in (
        "/",
        "/next",
        "/other/next",
        "/tökén/",
        "/token/page/../server.py",
        "/token/pictures/0",
    ):
        assert client.get(path).status_code in (403, 404)
    assert client.get("/token/next", headers={"Host": "example.test"}).status_code == 400
    for origin in "http://example.test", "http://localhost:81", "https://localhost", "null":
        assert client.get("/token/next", headers={"Origin": origin}).status_code == 403
        assert give(client, 0, "bug", {"Origin": origin}).status_code == 403
    assert give(client, 0, "bug", {}).status_code == 403
    assert labels(folder)[0] == ""


@pytest.mark.parametrize(
    ("row", "name"),
    [
        (-1, "bug"),
        (120, "bug"),
        (True, "bug"),
        (0, 7),
        (0, " "),
        (0, "?"),
        (0, '["a"]'),
        (0, "a\0"),
        (0, "\u200c"),
    ],
)
def test_what_a_table_cannot_hold_is_refused(client, folder, row, name):
    assert give(client, row, name).status_code in (400, 404)
    assert labels(folder)[0] == ""


def test_labels_and_skips_outlast_a_kill(client, review, folder):
    first = client.get("/token/next").json["card"]["row"]
    assert pd.read_csv(folder / "predictions.csv").review_priority[first] == 1
    assert len(give(client, 0, " BUG").json["status"]["classes"]) == 4
    second = client.post("/token/skip", json={"row": first}, headers=OWN).json["card"]["row"]
    again = review()
    assert (again.labels.names[0], again.next_row()) == ("bug", second)
    assert jointgraph.label_table(folder).predictions.review_priority[first] == sum(
        ~again.labels.is_labeled
    )
    again.skip(second)
    again.undo()
    assert review().next_row() == second


def test_an_audit_row_shows_no_prediction_and_counts_even_if_it_is_skipped(client, folder):
    card, audits = client.get("/token/next").json["card"], 0
    for _ in range(12):
        assert bool(card["audit"]) == (not card["likely"])
        audits += bool(card["audit"])
        if card["audit"] and audits == 2:
            card = client.post("/token/skip", json={"row": card["row"]}, headers=OWN).json["card"]
        else:
            card = give(client, card["row"], "bug").json["card"]
    sample = jointgraph.label_table(folder).summary["sample"]
    assert (audits, sample["audit"], sample["skipped"]) == (3, 2, 1)


def test_a_suspect_that_is_confirmed_stays_so_and_one_that_is_skipped_does_not(review, folder):
    first = review()
    first.refitter.suggestions = fit = worker.refit(folder, first.request.options)
    first.catch_up()
    row = int(first.suspects()[0])
    for step, is_suspect in ("skip", True), ("label", False):
        getattr(first, step)(row, *[first.labels.names[row]] * 2 * (step == "label"))
        (again := review()).fit = fit
        assert (row in again.suspects()) == is_suspect
        assert ("suspect" in jointgraph.label_table(folder).predictions.flag[row]) == is_suspect


def test_an_export_that_is_edited_meanwhile_reaches_the_page(review, folder):
    page, rows = review(), pd.read_csv(folder / "predictions.csv")
    page.label(0, "bug", "")
    worker.refit(folder, page.request.options)
    rows.loc[2, "label"] = "typed"
    rows.loc[120, ["text", "label"]] = "a new ticket", "bug"
    rows.to_csv(folder / "predictions.csv", index=False)
    assert worker.save(folder) is None
    page.refitter.suggestions = worker.refit(folder, page.request.options)
    assert worker.save(folder) is not None
    page.catch_up()
    written = pd.read_csv(folder / "predictions.csv").label[[0, 2, 120]].tolist()
    assert [*page.labels.names[[0, 2, 120]]] == written == ["bug", "typed", "bug"]


def test_another_table_does_not_open_these_results(folder, root):
    with pytest.raises(InputError, match="results of other rows"):
        opened_review(root / "examples/wiki/pages.csv", folder, Options.of()).__enter__()


def test_a_label_that_the_disk_cannot_hold_is_not_taken(review):
    client = application(page := review(), "token", "once").test_client()
    page.record.all("PRAGMA max_page_count = 1")
    answers = (
        give(client, row, str(row) * 60) for row in np.flatnonzero(~page.labels.is_labeled).tolist()
    )
    assert "disk is full" in next(each.json["error"] for each in answers if "error" in each.json)
    assert [*page.labels.names] == [*review().labels.names]


def test_a_script_has_its_type_whatever_the_system_says(client, monkeypatch):
    monkeypatch.setattr("mimetypes.guess_type", lambda *_: ("text/plain", None))
    types = [
        client.get(f"/token/{path}").mimetype for path in ("", "page/input.js", "page/review.css")
    ]
    assert types == ["text/html", "text/javascript", "text/css"]


def test_the_browsers_address_expires(client, monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: float("inf"))
    assert client.get("/once/").status_code == 403


def test_the_labels_can_be_downloaded_though_the_fit_fails(review):
    (page := review()).refitter.finish.side_effect = InputError("No memory.")
    page.label(0, "bug", "")
    answer = application(page, "token", "once").test_client().get("/token/download")
    assert answer.headers["Content-Disposition"] == "attachment; filename=labels.csv"
    assert pd.read_csv(BytesIO(answer.data)).label.fillna("").tolist() == [*page.labels.names]

"""The server's guards and the journal, with no browser and no refit."""

import shutil
from unittest.mock import Mock

import pandas as pd
import pytest

import jointgraph
from jointgraph.errors import InputError
from jointgraph.files import digest
from jointgraph.labeling.folder import review_lock
from jointgraph.labeling.journal import JOURNAL
from jointgraph.labeling.reading import read_job
from jointgraph.review import desk, worker
from jointgraph.review.opening import opened_desk
from jointgraph.review.server import application

OWN = {"Origin": "http://localhost"}


@pytest.fixture(scope="module")
def saved(root, tmp_path_factory):
    table = pd.read_csv(root / "examples" / "tickets.csv")[:120]
    result = jointgraph.label_table(table, "label", unlabeled_marker="?")
    result.save(folder := tmp_path_factory.mktemp("saved"))
    return result, folder


@pytest.fixture
def folder(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(
        desk, "Refitter", lambda *_: Mock(suggestions=None, is_busy=False, fault=None)
    )
    return shutil.copytree(saved[1], tmp_path / "out")


@pytest.fixture
def client(folder):
    return application(desk.Desk(folder, {}), "token").test_client()


def give(client, row, name, headers=OWN):
    return client.post(
        "/token/label", json={"row": row, "label": name, "shown": ""}, headers=headers
    )


def labels(folder):
    return read_job(folder).data.table.columns["label"]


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
    assert not (folder / JOURNAL).exists()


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
    ],
)
def test_what_a_table_cannot_hold_is_refused(client, folder, row, name):
    assert give(client, row, name).status_code in (400, 404)
    assert not (folder / JOURNAL).exists()


def test_labels_outlast_a_crash_and_a_sorting(client, folder):
    first = client.get("/token/next").json["card"]["row"]
    assert pd.read_csv(folder / "predictions.csv").review_priority[first] == 1
    assert give(client, 0, " BUG").json["status"]["classes"] == [
        "account",
        "billing",
        "bug",
        "delivery",
    ]
    with (folder / JOURNAL).open("a") as journal:
        journal.write('{"key": "cut of')
    give(application(desk.Desk(folder, {}), "token").test_client(), 2, "=new")
    expected = labels(folder)
    assert (expected[0], expected[2]) == ("bug", "=new")

    table = pd.read_csv(folder / "predictions.csv")
    table[::-1].to_csv(folder / "predictions.csv", index=False)
    assert labels(folder) == expected[::-1]
    table.assign(text=table.text.str.upper()).to_csv(folder / "predictions.csv", index=False)
    with pytest.raises(InputError, match="what was its row 1 is not in it"):
        labels(folder)


def test_a_label_that_cannot_be_written_is_not_taken(client, folder):
    before = client.get("/token/status").json
    (folder / JOURNAL).mkdir()
    assert give(client, 0, "new").json["error"].startswith("Not saved")
    assert client.get("/token/status").json == before


def test_no_run_overwrites_the_labels_of_a_review(client, folder, saved):
    give(client, 0, "bug")
    with pytest.raises(InputError, match="only in new-labels"):
        saved[0].save(folder)
    worker.refit(folder, {}, known := digest(folder / "predictions.csv"))
    worker.save(folder, known)
    with pytest.raises(InputError, match="Another program has changed"):
        worker.refit(folder, {}, known)
    (folder / JOURNAL).unlink()
    lock = review_lock(folder)
    for second in (lambda: saved[0].save(folder)), opened_desk(folder, None, {}).__enter__:
        with pytest.raises(InputError, match="is open on"):
            second()
    lock.release()
    saved[0].save(folder)
    assert pd.read_csv(folder / "predictions.edited-1.csv").label[0] == "bug"

"""The server's guards and the journal, with no browser and no refit."""

import shutil
from unittest.mock import Mock

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import jointgraph
from jointgraph.errors import InputError
from jointgraph.files import digest
from jointgraph.labeling.journal import JOURNAL, Entry, replayed
from jointgraph.labeling.output.folder import review_lock
from jointgraph.labeling.reading.table import read_request
from jointgraph.review import state as state
from jointgraph.review import worker
from jointgraph.review.opening import opened_review
from jointgraph.review.server import application
from jointgraph.tables.table import Table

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
        state, "Refitter", lambda *_: Mock(suggestions=None, is_busy=False, fault=None)
    )
    return shutil.copytree(saved[1], tmp_path / "out")


@pytest.fixture
def client(folder):
    return application(state.ReviewState(folder, {}), "token").test_client()


def give(client, row, name, headers=OWN):
    return client.post(
        "/token/label", json={"row": row, "label": name, "shown": ""}, headers=headers
    )


def labels(folder):
    return read_request(folder).data.table.columns["label"]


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


def test_labels_outlast_a_crash_and_a_sorting(client, folder, caplog):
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
    give(application(state.ReviewState(folder, {}), "token").test_client(), 2, "=new")
    expected = labels(folder)
    assert (expected[0], expected[2]) == ("bug", "=new")

    table = pd.read_csv(folder / "predictions.csv")
    table[::-1].to_csv(folder / "predictions.csv", index=False)
    assert labels(folder) == expected[::-1]
    table.assign(opened="1/6/25", note="x").to_csv(folder / "predictions.csv", index=False)
    assert labels(folder) == expected
    other = read_request(table.drop(columns="review_priority").iloc[:, :5], "label", labels=folder)
    assert other.data.table.columns["label"] == expected
    table.loc[0, "label"] = "typed later"
    table.to_csv(folder / "predictions.csv", index=False)
    assert labels(folder) == ["typed later", *expected[1:]]
    assert "but the table now says 'typed later'" in caplog.text
    table[1:].to_csv(folder / "predictions.csv", index=False)
    with pytest.raises(InputError, match="has no row like 'T-0001'"):
        labels(folder)


@given(st.lists(st.tuples(st.integers(0, 5), st.sampled_from(["", "a", "b"]))), st.data())
def test_a_journal_gives_the_same_labels_whatever_part_was_saved(steps, data):
    def table(labels):
        return Table("", {"text": texts, "label": labels}, [*range(6)])

    texts, states, entries = [*"xxxyyz"], [["a", "", "", "", "b", ""]], []
    for row, name in steps:
        entries.append(Entry.of(table(states[-1]), ["text"], row, states[-1][row], name))
        states.append([name if n == row else old for n, old in enumerate(states[-1])])
    saved = data.draw(st.integers(0, len(steps)))
    left = entries[data.draw(st.integers(0, saved)) :]
    assert replayed(table(states[saved]), "label", left).columns["label"] == states[-1]


def test_sorting_moves_no_label_onto_a_labeled_copy():
    table = Table("", {"text": ["x", "x"], "label": ["", "old"]}, [1, 2])
    entry = Entry.of(table, ["text"], 1, "", "new")
    assert replayed(table, "label", [entry]).columns["label"] == ["new", "old"]


def test_another_table_does_not_open_these_results(folder, root):
    with pytest.raises(InputError, match="results of other rows"):
        opened_review(root / "examples" / "tickets.csv", folder, {}).__enter__()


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
    for second in (lambda: saved[0].save(folder)), opened_review(folder, None, {}).__enter__:
        with pytest.raises(InputError, match="is open on"):
            second()
    lock.release()
    saved[0].save(folder)
    assert pd.read_csv(folder / "predictions.edited-1.csv").label[0] == "bug"

"""`label` and `predict` with links between the rows."""

import runpy
import shutil

import numpy as np
import pandas as pd
import pytest

import jointgraph
from jointgraph.errors import InputError

pytestmark = pytest.mark.slow


@pytest.fixture
def wiki(root, tmp_path):
    return shutil.copytree(root / "examples/wiki", tmp_path / "wiki")


@pytest.fixture
def linked(label, wiki):
    def linked(*options, table=wiki / "pages.csv", links=wiki / "links.csv", out=None):
        return label(table, "--links", links, "--id", "page", *options, out=out)

    return linked


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def test_the_example_is_what_its_script_writes(root, tmp_path):
    shutil.copy(root / "examples/links_example.py", tmp_path)
    runpy.run_path(str(tmp_path / "links_example.py"), run_name="__main__")
    for path in (root / "examples/wiki").iterdir():
        assert (tmp_path / "wiki" / path.name).read_bytes() == path.read_bytes()


def test_links_help_and_are_scored_remembered_and_used_by_predict(linked, label, command, wiki):
    with (wiki / "links.csv").open("a") as file:
        file.write("P001,P001\nP001,gone\n")
    run = linked()
    assert "1 of the 902 links name an unknown id and are left out: 'gone'" in run.printed
    assert "The links helped" in run.printed
    assert "The links helped" in run.report
    facts = run.summary["links"]
    assert (facts["used"], facts["unknown"], facts["helped"]) == (901, 1, True)
    assert facts["held_out"]["accuracy"] == run.summary["held_out"]["accuracy"]

    scored = read(run.out / "links.csv")
    assert scored[["source", "target"]].equals(read(wiki / "links.csv")[:-1])
    assert scored.score.iloc[-1] == ""
    scored, rows = scored[:-1].astype({"score": float}), pd.DataFrame(run.rows).set_index("page")
    ends = [rows.predicted_label[scored[end]].to_numpy() for end in ("source", "target")]
    assert scored.score[ends[0] != ends[1]].mean() < scored.score[ends[0] == ends[1]].mean() - 0.2
    shown = run.report.partition("<h2>Links</h2>")[2].partition("<h2>")[0]
    for page in scored.loc[scored.score.idxmin(), ["source", "target"]]:
        assert f'{page}</td><td class="content" dir="auto">{rows.title[page]}' in shown

    assert label(run.out / "predictions.csv").predictions == run.predictions
    assert linked(links=run.out / "links.csv").predictions == run.predictions

    def predict(*options):
        return command("predict", run.out, wiki / "new-pages.csv", *options)

    placed, alone = predict("--links", wiki / "new-links.csv"), predict()
    assert "without --links the features alone decide" in alone.printed
    assert "warning" not in placed.printed
    assert placed.predictions != alone.predictions
    turned = read(wiki / "new-links.csv").set_axis(["target", "source"], axis=1)
    turned.loc[len(turned)] = ["P301", "P302"]
    pd.concat([turned, scored[["source", "target"]]]).to_csv(wiki / "all.csv", index=False)
    again = predict("--links", wiki / "all.csv")
    assert "two new rows are not used (such links: 1)" in again.printed
    assert again.predictions == placed.predictions

    fitted = command("predict", run.out, wiki / "pages.csv", "--links", wiki / "links.csv")
    assert "300 of the 300 rows have the id of a fitted row" in fitted.printed
    assert np.mean(fitted.column("predicted_label") == rows.predicted_label) > 0.9


def test_ids_and_labels_are_enough(linked, command, wiki, save):
    read(wiki / "pages.csv").drop(columns="title").to_csv(wiki / "pages.csv", index=False)
    run = linked()
    assert "The predictions rest on the links alone" in run.printed
    assert run.summary["held_out"]["accuracy"] > 0.8
    assert "linked to P" in run.report
    cooks = [row["page"] for row in run.rows if row["label"] == "cooking"][:3]
    new, links = save({"key": ["=new", "lone"]}), save({"a": cooks, "b": ["=new"] * 3}, "e.csv")
    placed = command("predict", run.out, new, "--links", links, "--id", "key")
    assert placed.column("predicted_label")[0] == "cooking"
    assert placed.column("flag") == ["", "unreached"]
    assert placed.column("confidence")[1] == "0.2500"
    assert "from links alone" in command("predict", run.out, save({"page": ["x"]})).printed


def test_no_file_of_the_users_is_lost_and_no_stale_one_stays(linked, label, save, wiki):
    table = save({"page": ["=a", "b", "c", "d"], "size": [1, 5, 2, 4], "label": [""] * 4})
    links, own = save({"from": ["=a", "c"], "to": ["b", "d"]}, "e.csv"), wiki / "links.csv"
    before = own.read_bytes()
    assert "would overwrite the input" in linked(out=wiki).printed
    assert label(table, out=wiki).code == 0
    assert own.read_bytes() == before
    assert "links.csv to" in linked(table=table, links=links, out=wiki).printed
    assert (wiki / "links.edited-1.csv").read_bytes() == before
    assert own.read_text() == "source,target,score\n'=a,b,\nc,d,\n"

    remembering = linked(table=table, links=own).out / "predictions.csv"
    assert "would overwrite the input" in label(remembering, out=wiki).printed
    assert label(table, out=wiki).summary["links"] is None
    assert not own.exists()
    linked(table=table, links=links, out=wiki)
    own.write_text("checked")
    label(table, out=wiki)
    assert (wiki / "links.edited-2.csv").read_text() == "checked"


def test_refusals(label, command, wiki, root):
    pages, links = wiki / "pages.csv", ["--links", wiki / "links.csv"]
    assert "Links need --id" in label(pages, *links).printed
    assert "both --text and --id" in label(pages, *links, "--id", "page", "--text", "page").printed
    old = root / "tests/cli/format_3"
    assert "not learn from links" in command("predict", old, old / "new-rows.csv", *links).printed
    assert "would overwrite" in command("predict", old, pages, *links, out=links[1]).printed


def test_a_data_frame_of_links_is_remembered(label, tmp_path):
    rows = pd.DataFrame({"n": np.arange(12.0), "label": None})
    links = pd.DataFrame([(a, b, 0.5) for a in range(12) for b in range(a % 2, a, 2)])
    first = jointgraph.label_table(rows, "label", links=links, id="n")
    frame = first.predictions.sort_values("review_priority")
    frame.loc[frame.index[:2], "label"] = frame.n[:2] % 2
    second = jointgraph.label_table(frame, "label")
    assert second.predictions.predicted_label.tolist() == (frame.n % 2).tolist()
    new = {"rows": pd.DataFrame({"n": [20]}), "links": pd.DataFrame([(20, 3), (5, 20)])}
    assert second.predict(**new).predicted_label.tolist() == [1]
    second.save(tmp_path / "saved")
    assert jointgraph.load(tmp_path / "saved").predict(**new).equals(second.predict(**new))
    assert label(tmp_path / "saved/predictions.csv").summary["links"]["used"] == len(links)
    with pytest.raises(InputError, match="no column to learn from"):
        jointgraph.label_table(frame, "label", id="n", forget=True)

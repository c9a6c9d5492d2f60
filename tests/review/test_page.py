"""The command and its page, end to end."""

import json
import os
import signal
import time

import pandas as pd
import pytest
import requests
from PIL import Image
from playwright.sync_api import expect

import jointgraph
from jointgraph.cli.main import main

pytestmark = pytest.mark.slow

MARKUP = '<img src=x onerror="document.title=1">'


def labels_in(path):
    """By the line of the file."""
    labels = pd.read_csv(path, dtype=str).label.dropna()
    return {row + 2: label for row, label in labels.items()}


def test_from_a_table_without_labels_to_a_model(command, new_tab, tmp_path):
    def truth(line):
        return ["billing", MARKUP][line % 2]

    words = ["refund for the invoice", "the app has a crash"]
    lines = [f"{words[n % 2]} on day {n} <script>{n}" for n in range(80)]
    (table := tmp_path / "mail.csv").write_text(content := "\n".join(["text", *lines]))
    process, address = command(table, "--audit", 1)
    tab, given = new_tab(address), {}
    assert tab.texts("#card .text") == [lines[tab.line - 2]]
    tab.says(f"Line {tab.line} of mail.csv", "#card")
    tab.says("Nothing is predicted", "#model")
    for _ in range(2):
        for _ in range(10):
            line = tab.type_label(truth(tab.line))
            given[line] = truth(line)
        tab.says(f"{len(given)} audit rows", "#model")
    expect(tab.find("#history")).to_be_visible()
    tab.says("No prediction is shown", "#card")
    tab.press("Enter")
    assert tab.find("#context li, .predicted").count() == 0
    process.send_signal(signal.SIGINT)
    assert process.wait() == 0

    process, address = command(table, "--audit", 0)
    tab = new_tab(address)
    tab.says("should be right", "#model")
    tab.says("20 of 80", "#progress")
    skipped = tab.line
    tab.press("s", "Skipped")
    line = tab.line
    assert line != skipped
    expect(tab.find("#context li b").first).to_have_text(truth(line))
    tab.press("Enter", f"Saved line {line} as {truth(line)}.")
    tab.page.reload()
    tab.says("21 of 80", "#progress")
    tab.press("u", "Undone")
    assert tab.line == line

    other = new_tab(address)
    given[line := other.type_label("third")] = "third"
    assert tab.line == line
    tab.press("1", "Another tab has just made this row 'third'")

    process.kill()
    process.wait()
    tab.press("1", "nothing more is saved")
    folder = tmp_path / "mail-labeled"
    assert main(["label", str(folder / "predictions.csv"), "--out", str(tmp_path / "next")]) == 0
    assert labels_in(tmp_path / "next/predictions.csv") == given

    process, address = command(table)
    given[new_tab(address).type_label("bil")] = "billing"
    process.send_signal(signal.SIGINT)
    assert process.wait() == 0
    assert labels_in(folder / "predictions.csv") == given
    assert not [*folder.glob("*edited*")]
    assert json.loads((folder / "summary.json").read_text())["table"] == "mail.csv"
    assert jointgraph.load(folder).predict({"text": words[1]}).predicted_label[0] == MARKUP
    assert table.read_text() == content


def test_a_download_is_current_and_the_last_row_finishes_the_folder(command, new_tab, tmp_path):
    frame = pd.DataFrame({"x": [n % 2 + n / 100 for n in range(30)], "label": ["a", "b"] * 15})
    frame.assign(label=frame.label[:27]).to_csv(tmp_path / "few.csv", index=False)
    tab, given = new_tab(command("few.csv")[1]), dict(enumerate(frame.label[:27], 2))
    given[tab.type_label("=c")] = "'=c"
    with tab.page.expect_download(timeout=90_000) as download:
        tab.click("Download")
    assert download.value.suggested_filename == "predictions.csv"
    assert labels_in(download.value.path()) == given
    assert pd.read_csv(download.value.path()).predicted_label.notna().all()

    pd.read_csv(download.value.path())[:5].to_csv(
        tmp_path / "few-labeled/predictions.csv", index=False
    )
    with tab.page.expect_download(timeout=90_000) as download:
        tab.press("d")
    assert labels_in(download.value.path()) == given

    for _ in range(2):
        given[tab.type_label("a")] = "a"
    tab.says("Every row has a label", "#ending")
    tab.says("files show every label", "#progress")
    assert labels_in(tmp_path / "few-labeled/predictions.csv") == given
    tab.page.keyboard.type("/usual")
    expect(tab.find("#search")).to_have_value("usual")
    tab.says("30 of 30", "#progress")


def test_a_browser_that_blocks_gets_an_address_that_works_once(command, folder, tmp_path):
    (browser := tmp_path / "browser").write_text(
        '#!/bin/sh\necho "$1" > new; mv new told\nwhile kill -0 $PPID; do sleep 1; done 2>&-'
    )
    browser.chmod(0o700)
    _, address = command(folder, env=os.environ | {"BROWSER": str(browser)})
    assert requests.get(address, timeout=60).ok
    for _ in range(300):
        time.sleep(0.1 * (not (tmp_path / "told").exists()))
    told = (tmp_path / "told").read_text().strip()
    assert address.split("/")[-2] not in told
    assert [requests.get(f"{told}{path}").ok for path in ("status", "page/input.js")] == [False] * 2
    assert requests.get(told).url == address
    again = requests.get(told)
    assert (again.status_code, "has been used" in again.text) == (403, True)


def test_pictures_links_and_suspect_labels(review, tab_of, photos, image_model, tmp_path):
    (photos / "red 7.png").rename(photos / "blue" / "red 7.png")
    for number in range(8, 16):
        for name in "red", "blue":
            (photos / f"{name} {number}.png").rename(photos / name / f"{name} {number}.png")
    reds = [*range(6), *range(8, 12)]
    links = [{"source": "blue/red 7.png", "target": f"red/red {n}.png"} for n in reds]
    result = jointgraph.label_table(
        photos, image_encoder=image_model, id="image", links=pd.DataFrame(links), find="red"
    )
    result.save(tmp_path / "photos-labeled")
    Image.new("RGB", (3000, 100), "red").save(photos / "blue" / "red 7.png")
    tab = tab_of(review(tmp_path / "photos-labeled").refit())
    tab.says("Suspect labels (1)", "#tabs")
    tab.says("Found 14 rows of 'red'", "#model")
    tab.page.set_viewport_size({"width": 340, "height": 700})
    tab.press("v")
    tab.says("blue/red 7.png", "#card")
    expect(tab.find("#card img")).to_have_js_property("naturalWidth", 720)
    assert (
        tab.find("#card img").bounding_box()["width"]
        < tab.find(".cells").bounding_box()["width"] + 1
    )
    assert tab.find("html").evaluate("html => html.scrollWidth") == 340
    tab.says("Linked rows (10)", "#context")
    tab.click("Show all linked rows")
    tab.says("10 rows linked to line", "#list")
    tab.press("v")
    tab.says("labeled blue", "#card")
    tab.press("2", "as red")
    tab.says("No label looks wrong to the last fit.", "#ending")

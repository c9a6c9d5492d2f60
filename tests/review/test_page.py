"""The command and its page, end to end in headless Chromium."""

import csv
import json
import re
import shutil
import signal
import subprocess
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

import jointgraph
from jointgraph.cli.main import main

expect.set_options(timeout=90_000)
MARKUP = '<img src=x onerror="document.title=1">'


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def review(browser, tmp_path):
    """Start the command, and return its process and a tab. The page may fetch nothing else."""
    processes, faults, context = [], [], browser.new_context()

    def review(*arguments):
        command = [
            sys.executable,
            "-m",
            "jointgraph",
            "review",
            *map(str, arguments),
            "--no-browser",
        ]
        processes.append(
            subprocess.Popen(
                command,
                cwd=tmp_path,
                stdout=subprocess.PIPE,
                text=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        )
        address = next(line for line in processes[-1].stdout if "http://" in line).split()[-1]
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda asked: asked.url.startswith(address) or faults.append(asked.url))
        page.goto(address)
        return processes[-1], page

    yield review
    context.close()
    for process in processes:
        process.kill()
        process.communicate()
    assert faults == []


def shown(page):
    return int(re.search(r"\d+", page.locator("#card h2").inner_text())[0]) - 1


def type_label(page, name):
    row = shown(page)
    page.keyboard.press("/")
    page.keyboard.insert_text(name)
    page.keyboard.press("Enter")
    expect(page.locator("#message")).to_contain_text(f"Saved row {row + 1} as")
    return row


def labels_in(folder):
    with (folder / "predictions.csv").open(encoding="utf-8", newline="") as file:
        return {
            row: cells["label"] for row, cells in enumerate(csv.DictReader(file)) if cells["label"]
        }


def test_from_a_table_without_labels_to_a_model(review, tmp_path):
    def truth(row):
        return ["billing", MARKUP][row % 2]

    words = ["refund for the invoice", "the app has a crash"]
    lines = [f"{words[n % 2]} on day {n} <script>{n}" for n in range(80)]
    (table := tmp_path / "mail.csv").write_text(content := "\n".join(["text", *lines]))
    process, page = review(table, "--audit", 1)
    expect(page.locator("#card .text")).to_contain_text("<script>")
    expect(page.locator("#fit")).to_contain_text("Nothing is predicted")
    given = {}
    for _ in range(2):
        for _ in range(10):
            row = type_label(page, truth(shown(page)))
            given[row] = truth(row)
        expect(page.locator("#fit")).to_contain_text(f"{len(given)} audit rows")
    expect(page.locator("#fit svg")).to_be_visible()
    expect(page.locator("#card")).to_contain_text("No prediction is shown")
    page.keyboard.press("Enter")
    assert page.locator("#context li, .predicted").count() == 0
    process.send_signal(signal.SIGINT)
    assert process.wait() == 0

    process, page = review(table, "--audit", 0)
    expect(page.locator("#fit")).to_contain_text("should be right")
    expect(page.locator("#progress")).to_contain_text("20 of 80")
    skipped = shown(page)
    page.keyboard.press("s")
    expect(page.locator("#message")).to_contain_text("Skipped")
    row = shown(page)
    assert row != skipped
    expect(page.locator("#context li b").first).to_have_text(truth(row))
    page.keyboard.press("Enter")
    expect(page.locator("#message")).to_have_text(f"Saved row {row + 1} as {truth(row)}.")
    page.reload()
    expect(page.locator("#progress")).to_contain_text("21 of 80")
    page.keyboard.press("u")
    expect(page.locator("#progress")).to_contain_text("20 of 80")
    assert shown(page) == row

    row, other = shown(page), page.context.new_page()
    other.goto(page.url)
    assert shown(other) == row
    given[type_label(other, "third")] = "third"
    page.keyboard.press("1")
    expect(page.locator("#message")).to_contain_text("Another tab has just made this row 'third'")
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.locator("html").evaluate("html => html.scrollWidth") == 340

    process.kill()
    process.wait()
    page.keyboard.press("1")
    expect(page.locator("#message")).to_contain_text("nothing more is saved")
    folder = tmp_path / "mail-labeled"
    assert main(["label", str(folder / "predictions.csv"), "--out", str(tmp_path / "next")]) == 0
    assert labels_in(tmp_path / "next") == given

    process, page = review(table)
    expect(page.locator("#progress")).to_contain_text("21 of 80")
    given[type_label(page, "bil")] = "billing"
    process.send_signal(signal.SIGINT)
    assert process.wait() == 0
    assert labels_in(folder) == given
    assert not [*folder.glob("*edited*")]
    assert json.loads((folder / "summary.json").read_text())["table"] == "mail.csv"
    assert jointgraph.load(folder).predict({"text": words[1]}).predicted_label[0] == MARKUP
    assert table.read_text() == content


def test_pictures_links_and_suspect_labels(review, photos, image_model, tmp_path):
    (photos / "red 7.png").rename(photos / "blue" / "red 7.png")
    for number in range(8, 16):
        for name in "red", "blue":
            (photos / f"{name} {number}.png").rename(photos / name / f"{name} {number}.png")
    links = [{"source": "blue/red 7.png", "target": f"red/red {n}.png"} for n in range(3)]
    result = jointgraph.label_table(
        photos, image_encoder=image_model, id="image", links=pd.DataFrame(links)
    )
    result.save(tmp_path / "out")
    _, page = review("out", "--find", "red")
    expect(page.locator("#view")).to_contain_text("Suspect labels (1)")
    expect(page.locator("#fit")).to_contain_text("Found 14 rows of 'red'")
    page.keyboard.press("v")
    expect(page.locator("#card")).to_contain_text("blue/red 7.png")
    expect(page.locator("#card img")).to_have_js_property("naturalWidth", 24)
    expect(page.locator("#context")).to_contain_text("Linked rows (3)")
    page.keyboard.press("2")
    expect(page.locator("#card")).to_have_text("No label looks wrong to the last fit.")
    assert "as red" in page.locator("#message").inner_text()

"""The page in headless Chromium: of the command itself, or of a server in this process."""

import re
import shutil
import signal
import subprocess
import sys
from threading import Thread
from unittest.mock import Mock

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

import jointgraph
from jointgraph.labeling.reading.opening import read_request
from jointgraph.labeling.reading.options import Options
from jointgraph.review import state, worker
from jointgraph.review.server import listening, page_server

expect.set_options(timeout=60_000)


class Tab:
    """What a person does with the page. Unless told otherwise, they look at a row first."""

    def __init__(self, page):
        self.page, self.find = page, page.locator
        expect(page.locator("#progress")).to_contain_text("rows labeled")

    @property
    def line(self):
        return int(re.search(r"\d+", self.find("#card h2").inner_text())[0])

    def look(self):
        self.page.wait_for_timeout(300)

    def press(self, key, then=None):
        self.look()
        self.page.keyboard.press(key)
        if then:
            self.says(then)

    def click(self, name):
        self.look()
        self.page.get_by_role("button", name=name).first.click()

    def type_label(self, name):
        line = self.line
        self.page.keyboard.type(f"/{name}")
        self.press("Enter", f"{line} as")
        return line

    def says(self, words, part="#message"):
        expect(self.find(part)).to_contain_text(words)

    def texts(self, selector):
        return self.find(selector).all_inner_texts()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def new_tab(browser):
    """The page may fetch nothing from elsewhere, and raise no error."""
    faults, context = [], browser.new_context()

    def new_tab(address):
        page, own = context.new_page(), (address, "blob:")
        page.on("pageerror", faults.append)
        page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        page.goto(address)
        return Tab(page)

    yield new_tab
    context.close()
    assert faults == []


@pytest.fixture
def command(tmp_path):
    """Start `jointgraph review`, and return its process and its address."""
    processes = []

    def command(*arguments, env=None):
        process = subprocess.Popen(
            [sys.executable, "-u", "-m", "jointgraph", "review", *map(str, arguments)]
            + ["--no-browser"] * (not env),
            cwd=tmp_path,
            env=env,
            stdout=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        processes.append(process)
        return process, next(line for line in process.stdout if "http://" in line).split()[-1]

    yield command
    for process in processes:
        process.kill()
        process.wait()
        process.stdout.close()


@pytest.fixture(scope="session")
def saved(root, tmp_path_factory):
    table = pd.read_csv(root / "examples" / "tickets.csv")[:120]
    result = jointgraph.label_table(table, "label", unlabeled_marker="?")
    result.save(folder := tmp_path_factory.mktemp("saved"))
    return folder


@pytest.fixture
def folder(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "out")


@pytest.fixture
def review(folder, monkeypatch):
    """Start a review anew, as after a kill. It refits only when `refit` is called."""
    idle = {"suggestions": None, "is_busy": False, "is_saved": True, "fault": None}
    idle |= {"notices": [], "is_tuning": False}
    monkeypatch.setattr(state, "Refitter", lambda *_: Mock(**idle))

    def review(folder=folder, **options):
        opened = state.ReviewState(folder, read_request(folder, Options.of(**options)))

        def refit():
            opened.refitter.suggestions = worker.refit(folder, opened.request.options)
            opened.catch_up()
            return opened

        opened.refit = refit
        return opened

    return review


@pytest.fixture
def tab_of(new_tab):
    servers = []

    def tab_of(opened):
        with listening(0) as socket:
            server, address, _ = page_server(opened, socket)
        servers.append(server)
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        return new_tab(address)

    yield tab_of
    for server in servers:
        server.shutdown()

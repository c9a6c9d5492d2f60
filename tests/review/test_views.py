"""What the page shows, and the jobs that are done beside labeling."""

import sys
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

import jointgraph

pytestmark = pytest.mark.slow

AXE = Path(sys.prefix, "node_modules/axe-core/axe.min.js")
PERSIAN, HEBREW = "نامه\u200cها", "חשבון"


def test_a_row_is_shown_as_it_is(review, tab_of, tmp_path):
    code = "<div>if a<b &amp; c:</div>\n    return List<int>()"
    columns = {f"c{n}": [n + row % 2 for row in range(30)] for n in range(70)}
    texts = [f"{code} word{row % 2} {row} " + "long " * 5000 + "end" for row in range(30)]
    frame = pd.DataFrame(columns).assign(
        text=texts, note="n" * 300 + "!", label=pd.Series([*"abab"])
    )
    jointgraph.label_table(frame, "label", text="text").save(tmp_path / "wide")
    tab = tab_of(review(tmp_path / "wide"))
    assert tab.texts("#card dt") == [*columns, "note"]
    for _ in range(2):
        tab.click("Show all")
    assert tab.texts("#card .text") == [texts[(tab.line - 2) // 2]]  # each row takes two lines
    assert tab.texts("#card dd")[-1] == frame.note[0]


def test_rows_are_found_by_text_class_and_flag_and_labeled_again(review, tab_of, folder):
    rows, tab = pd.read_csv(folder / "predictions.csv"), tab_of(opened := review())
    line = tab.type_label("odd")
    tab.press("s", "Skipped")
    tab.press("r")
    tab.says(f"{rows.label.count() + 1} rows", "#list h2")
    tab.says("odd", "#list li:first-child")
    tab.find("#flag").select_option("skipped")
    expect(tab.find("#list h2")).to_have_text("1 row")
    tab.find("#flag").select_option("")
    tab.click("Show more")
    expect(tab.find("#list li")).to_have_count(120)
    tab.find("#search").fill("THE invoice")
    has = rows.text.str.contains("the", case=False) & rows.text.str.contains("invoice", case=False)
    expect(tab.find("#list li")).to_have_count(int(has.sum()))
    tab.press("Escape")
    tab.find("#label").select_option("odd")
    expect(tab.find("#list li")).to_have_count(1)
    tab.find("#list li button").click()
    tab.says("labeled odd", "#card")
    tab.press("3", f"line {line} as bug")
    expect(tab.find("#list h2")).to_have_text("0 rows")
    tab.press("u", "odd again")
    tab.click("Remove label")
    tab.says("Removed")
    assert opened.labels.names[line - 2] == ""


def test_a_class_is_renamed_merged_and_deleted_and_each_is_undone(review, tab_of):
    tab = tab_of(opened := review())
    before, other = opened.labels.names.tolist(), tab_of(opened)
    tab.press("c")
    tab.click("Rename bug")
    tab.page.keyboard.type("crash")
    tab.press("Enter", "You renamed bug to crash.")
    other.press("3", "There is no class 'bug' any more")
    tab.click("Merge account")
    tab.find("#target").select_option("crash")
    tab.find("#editor [type=submit]").click()
    tab.says("You merged account into crash.")
    tab.page.get_by_role("button", name="Delete billing").click(click_count=3, delay=100)
    tab.says("You deleted billing")
    now = {"": "", "bug": "crash", "account": "crash", "billing": "", "delivery": "delivery"}
    assert opened.labels.names.tolist() == [now[name] for name in before]
    assert tab.texts(".classes kbd") == ["3", "4"]
    tab.press("u", "Undone: you had deleted billing")
    tab = tab_of(opened := review())
    tab.press("c")
    for done in "merged", "renamed":
        tab.click("Undo that")
        tab.says(f"Undone: you had {done}")
    assert review().labels.names.tolist() == before
    assert opened.labels.class_list.keys[:4] == ["account", "billing", "bug", "delivery"]


def test_names_from_right_to_left_keep_their_places(review, tab_of):
    opened = review()
    opened.change_class("bug", HEBREW)
    opened.change_class("billing", PERSIAN)
    for name in "account", "delivery":
        opened.change_class(name, f"{HEBREW} {name[0]} {HEBREW}")
    tab = tab_of(opened.refit())
    assert PERSIAN in tab.texts("#choices .name")
    tab.page.set_viewport_size({"width": 1600, "height": 900})
    tab.press("v")
    item = tab.find("#list li:first-child bdi")
    expect(item).to_have_count(2)
    assert item.first.bounding_box()["x"] < item.last.bounding_box()["x"]


@pytest.mark.skipif(not AXE.exists(), reason="run: npm install --no-save --prefix .venv axe-core")
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_each_view_follows_the_theme_and_has_no_serious_finding(review, tab_of, theme):
    tab = tab_of(review().refit())
    tab.page.emulate_media(color_scheme=theme)
    paper = tab.find("body").evaluate("body => getComputedStyle(body).backgroundColor")
    assert (paper == "rgb(255, 255, 255)") == (theme == "light")
    tab.page.evaluate(AXE.read_text())
    tab.find("details").evaluate_all("all => all.forEach((each) => (each.open = true))")

    def findings(shown):
        expect(tab.find(shown).first).to_be_visible()
        found = tab.page.evaluate("axe.run()")["violations"]
        return [(each["id"], each["nodes"][0]["html"]) for each in found]

    assert findings("#bars") == []
    for keys, shown in ("/", "#matches li"), ("ill", ".new"), ("v", "#list li"), ("r", "#flag"):
        tab.page.keyboard.type(keys)
        assert findings(shown) == []
        if keys == "ill":
            tab.press("Escape")
    tab.press("c")
    assert findings(".classes") == []
    tab.click("Rename")
    assert findings("#target") == []


def test_hints_are_judged_hidden_on_audit_rows_and_follow_a_new_name(review, tab_of, tmp_path):
    truth = ["tea", "gin"] * 60
    texts = [f"a cup of {drink} number {row}" for row, drink in enumerate(truth)]
    guess = [truth[row - (row % 7 == 0)] for row in range(120)]
    frame = pd.DataFrame({"text": texts, "<i>llm": guess, "label": truth[:40] + [None] * 80})
    jointgraph.label_table(frame, "label", hint="<i>llm", audit=1).save(tmp_path / "hinted")
    tab = tab_of(review(tmp_path / "hinted"))
    assert tab.texts("#card dt") == []

    opened = review(tmp_path / "hinted", audit=0)
    opened.labels.change_class("gin", "rum")
    tab = tab_of(opened.refit())
    assert opened.fit.summary["hints"][0]["coverage"] == 1
    assert [each["name"] for each in opened.fit.summary["classes"]] == ["rum", "tea"]
    tab.find("#hints > summary").click()
    tab.says("<i>llm is on 100.0% of the rows", "#hints")
    tab.find("#doubted-0 > summary").click()
    tab.find("#hints .rows button").first.click()
    tab.says("<i>llm", "#card")
    tab.look()
    assert (tab.line - 2) % 7 == 0

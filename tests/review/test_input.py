"""The page stores the labels that a person means, and no others."""

import pandas as pd
import pytest
from playwright.sync_api import expect

import jointgraph

pytestmark = pytest.mark.slow

CLASSES = ["account", "billing", "bug", "delivery"]


def given(opened):
    return [event for _, event in opened.record.events if event.source == "the review page"]


def test_a_second_press_does_not_reach_a_row_unseen_and_a_quick_labeler_loses_none(review, tab_of):
    tab = tab_of(opened := review(audit=0).refit())
    for count, key in enumerate(["1", "s", "Enter"], 1):
        line = tab.line
        tab.press(key)
        tab.page.wait_for_function(f"() => !card.innerText.startsWith('Line {line} ')")
        tab.page.keyboard.press(key)
        tab.says("does not count")
        assert len(given(opened)) == count
    tab.look()
    tab.find("#choices button").first.hover()
    tab.page.mouse.down()
    tab.page.mouse.up()
    tab.says("as account")
    tab.page.evaluate("""async () => {
        const { state } = await import("./page/review.js");
        state.shownAt = performance.now() - 300;  // a slow double click
        choices.firstChild.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 2 }));
    }""")
    tab.says("does not count")
    assert len(given(opened)) == 4
    for _ in range(5):
        tab.press("2", f"line {tab.line} as billing")
    assert len(given(opened)) == 9


def test_what_is_typed_while_a_label_is_saved_goes_into_the_search(review, tab_of):
    tab, held = tab_of(opened := review()), []
    tab.page.route("**/label?*", lambda route: held.append(route))
    tab.press("1")
    tab.page.keyboard.type("/sus")
    tab.press("Enter")
    held.pop().continue_()
    tab.says("as account")
    tab.page.keyboard.type("pend 2")
    expect(tab.find("#search")).to_have_value("suspend 2")
    assert [event.label for event in given(opened)] == ["account"]
    tab.press("Escape")
    expect(tab.find("#search")).to_have_value("")
    assert tab.texts("#matches li") == []


def test_what_is_typed_while_the_view_changes_is_kept(review, tab_of):
    tab, held = tab_of(review()), []
    tab.press("r")
    expect(tab.find("#flag")).to_be_visible()
    tab.page.route("**/next?view=queue*", lambda route: held.append(route), times=1)
    tab.page.keyboard.type("l/acco")
    tab.look()
    held.pop().continue_()
    expect(tab.find("#card")).to_be_visible()
    tab.page.keyboard.type("unt")
    tab.press("Enter", "as account")


def test_a_key_that_is_held_counts_once(review, tab_of):
    tab = tab_of(opened := review())
    for _ in range(3):
        tab.press("1", f"line {tab.line} as")
    tab.page.get_by_role("button", name="Undo").focus()
    for _ in range(3):
        tab.page.keyboard.down("Enter")
        tab.says("Undone")
    tab.look()
    assert len(given(opened)) == 4


def test_enter_takes_no_class_that_was_not_asked_for(review, tab_of):
    opened = review()
    for row, name in enumerate(["irrelevant", "card", "plan 10", "Accès refusé", "non-urgent"]):
        opened.label(row, name, opened.labels.names[row], may_be_new=True)
    tab = tab_of(opened)
    for typed, listed, is_chosen in [
        ("relevant", ["+ New class: relevant", "irrelevant"], True),
        ("cart", ["card", "+ New class: cart"], False),
        ("plan 20", ["+ New class: plan 20"], True),
        ("acces ref", ["Accès refusé", "+ New class: acces ref"], True),
        ("urgent", ["non-urgent", "+ New class: urgent"], False),
        ("discard", ["+ New class: discard"], True),
        ("BUG", ["bug"], True),
    ]:
        tab.page.keyboard.type(f"/{typed}")
        assert tab.texts("#matches li") == listed
        assert tab.texts("#matches [aria-selected=true]") == listed[:is_chosen]
        tab.page.keyboard.press("Escape")
    tab.page.keyboard.type("/cart")
    for _ in range(2):
        tab.press("Enter", "Choose with the arrows")
    tab.press("Escape")
    tab.type_label("relevant")
    assert given(opened)[-1].label == "relevant"


def test_of_150_classes_the_likeliest_match_comes_first_despite_a_slip(review, tab_of, tmp_path):
    names = [f"transfer_{a}{b}" for a in "abcdefghijklmno" for b in "pqrstuvwxy"]
    frame = pd.DataFrame(
        {"text": [f"{name[-2:]}{name[-2:]} is it {n}" for n in range(3) for name in names]}
    )
    frame = frame.assign(label=pd.Series(names * 2))
    jointgraph.label_table(frame, "label", text="text", audit=0.5).save(tmp_path / "many")
    tab, firsts = tab_of(opened := review(tmp_path / "many").refit()), {}
    for _ in range(4):
        row = tab.line - 2
        likeliest = names[opened.fit.likely[row, 0]]
        tab.page.keyboard.type("/trnasfer")
        tab.page.keyboard.press("ArrowDown")
        first = tab.texts("#matches [aria-selected=true]")[0]
        firsts[opened.is_audit(row)] = first
        assert first == (names[0] if opened.is_audit(row) else likeliest)
        tab.press("Enter", f"{row + 2} as {first}")
    assert firsts[True] != firsts[False]


def test_classes_keep_their_keys_after_a_restart(review, tab_of):
    tab = tab_of(review())
    tab.type_label("a new one")
    assert tab_of(review()).texts("#choices .name") == [*CLASSES, "a new one"]


def test_a_suspect_that_is_skipped_stays_one_and_opens_on_screen(review, tab_of):
    opened = review()
    for row in range(120):
        if not opened.labels.is_labeled[row]:
            opened.label(row, CLASSES[row % 4] if row % 9 == 0 else "bug", "")
    tab = tab_of(opened.refit())
    tab.page.set_viewport_size({"width": 900, "height": 500})
    count = len(suspects := opened.suspects())
    assert {*suspects.tolist()} & {opened.labels.rows[event.key] for event in given(opened)}
    tab.press("v")
    tab.says(f"{count} rows whose labels look wrong", "#list")
    tab.press("s", f"Skipped line {suspects[0] + 2}")
    assert [*review().refit().suspects()] == [*suspects[1:], suspects[0]]
    tab.find("#list li button").last.click()
    tab.says(f"Line {suspects[0] + 2} ", "#card")
    expect(tab.find("#card h2")).to_be_in_viewport()


@pytest.mark.parametrize("clicked", ["#model summary", "#panel .verdict", "#card", "#tabs button"])
def test_enter_works_after_a_click(review, tab_of, clicked):
    tab = tab_of(review(audit=0).refit())
    tab.find(clicked).first.click()
    tab.press("Enter", "Saved")


def test_the_page_says_when_the_connection_is_back(review, tab_of):
    tab = tab_of(opened := review())
    tab.page.route("**/*", lambda route: route.abort())
    tab.press("1", "no connection")
    tab.page.unroute("**/*")
    tab.says("did not get through")
    tab.press("2", "as billing")
    assert len(given(opened)) == 1

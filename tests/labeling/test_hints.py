"""`--hint` and `--rules`."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jointgraph import label_table, load
from jointgraph.cli.main import main
from jointgraph.data.hinted import simulated_column
from jointgraph.errors import InputError
from jointgraph.labeling.hints.rules import matches, read_rules
from jointgraph.labeling.reading.opening import read_request
from jointgraph.labeling.reading.options import Options

pytestmark = pytest.mark.slow

CLASSES = np.array(["billing", "lost_card", "shipping"])
N, LABELS = 600, 60
RULES = [["cue0", "billing"], ["cue1", "lost_card"], ["cue2 x", "shipping"]]


def tickets(seed=0, n=N, labels=LABELS):
    """Return a table whose words tell the class only in part, and its true classes."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(3, size=n)
    words = rng.integers(40, size=(n, 8)) + 40 * np.where(
        rng.random((n, 8)) < 0.15, truth[:, None], 3
    )
    cues = np.where(rng.random(n) < 0.3, np.char.add("CUE", truth.astype(str)), "")
    texts = [
        " ".join([*(f"w{w}" for w in row), cue, "x"]) for row, cue in zip(words, cues, strict=True)
    ]
    label = np.where(np.arange(n) < labels, CLASSES[truth], None)
    llm = CLASSES[simulated_column(truth)[:, 0]]
    return pd.DataFrame({"text": texts, "llm": llm, "label": label}), CLASSES[truth]


TABLE, TRUTH = tickets()


def right(frame, truth=TRUTH):
    return np.mean((frame.predicted_label == truth)[LABELS:])


def request(table=TABLE, **options):
    return read_request(table, Options.of(label="label", **options))


def said(found):
    return np.array([*found.data.classes, ""])[found.hints.toarray() - 1].tolist()


@pytest.fixture(scope="module")
def result():
    return label_table(TABLE, "label", hint="llm", rules=RULES)


def test_it_beats_the_column_and_the_labels_and_states_both_accuracies(result):
    column, alone = np.mean(TABLE.llm == TRUTH), label_table(TABLE, "label", ignore="llm")
    assert right(result.predictions) > max(column, right(alone.predictions)) + 0.05
    assert result.interval[0] < right(result.predictions) < result.interval[1]
    source = result.summary["hints"][0]
    assert (source["name"], source["coverage"]) == ("llm", 1)
    assert source["interval"][0] < column < source["interval"][1]
    rows = [each["row"] for each in source["doubted"]]
    assert np.sum(TABLE.llm[rows] != TRUTH[rows]) >= 4
    assert result.summary["labels"] == LABELS


def test_a_source_is_judged_on_the_sample_though_the_queue_seeks_its_mistakes():
    table, truth = tickets(labels=0)
    frame = label_table(table, "label", hint="llm").predictions
    asked = frame.review_priority <= 160
    is_wrong = table.llm != truth
    assert is_wrong[asked & (frame.review_reason == "doubt")].mean() > is_wrong.mean() + 0.1
    frame.loc[asked, "label"] = truth[asked]
    low, high = label_table(frame).summary["hints"][0]["interval"]
    assert 1 - is_wrong[asked].mean() < 1 - is_wrong.mean() - 0.1
    assert low < 1 - is_wrong.mean() < high


def test_without_labels_they_give_classes_and_predictions_but_no_figure():
    result = label_table(TABLE.assign(label=None), "label", hint="llm")
    assert result.model.classes == CLASSES.tolist()
    assert right(result.predictions) > np.mean(TABLE.llm == TRUTH)
    assert result.predictions.label.isna().all()
    assert (result.accuracy, result.summary["hints"][0]["accuracy"]) == (None, None)


def test_rules_travel_with_the_model_and_a_missing_column_has_a_price(result, tmp_path, caplog):
    result.save(tmp_path)
    new, truth = tickets(1, labels=0)
    whole = load(tmp_path).predict(new)
    pd.testing.assert_frame_equal(whole, result.predict(new))
    assert whole.attrs["interval"][0] < right(whole, truth) < whole.attrs["interval"][1]
    assert np.mean((whole.predicted_label == truth)[new.text.str.contains("CUE")]) > 0.95
    assert "lacks" not in caplog.text
    for lacking in new.drop(columns="llm"), new.assign(llm=None):
        caplog.clear()
        found = load(tmp_path).predict(lacking, accept=0.6)
        assert re.search(r"lacks the hints of llm. .*% with none", caplog.text)
        assert found.attrs["accuracy"] is None
        assert not found.prediction_accepted.any()
        assert right(found, truth) > 0.7


def test_the_command_remembers_them_and_reports_each_source(tmp_path, capsys):
    TABLE.rename(columns={"llm": "<b>llm"}).to_csv(table := tmp_path / "table.csv", index=False)
    (rules := tmp_path / "rules.csv").write_text("phrase,class\ncue0,billing\n")
    flags = ["--label", "label", "--hint", "<b>llm", "--rules", str(rules)]
    out = tmp_path / "out"
    assert main(["label", str(table), *flags, "--out", str(out)]) == 0
    first = (out / "predictions.csv").read_text()
    rules.unlink()
    assert main(["label", str(out)]) == 0
    assert (out / "predictions.csv").read_text() == first
    assert "Hints: <b>llm (on 100.0% of the rows, " in capsys.readouterr().out
    report = (out / "report.html").read_text()
    assert "Where &lt;b&gt;llm is most likely wrong" in report
    assert "“cue0” → billing" in report


def test_a_column_of_the_classes_names_is_a_hint_unasked():
    assert request().kinds.hints == ["llm"]
    assert request(category="llm").kinds.hints == request(ignore="llm").kinds.hints == []
    assert request().options.hint == ["llm"]
    assert request(TABLE.assign(llm=np.roll(TABLE.llm, 1))).kinds.used["llm"] == "category"
    assert request(TABLE.drop(columns="text")).kinds.used == {"llm": "category"}


@pytest.mark.parametrize("name", ["predicted_label", "runner_up", "runner_up (input)"])
def test_our_own_columns_are_never_taken_for_hints(name):
    assert request(TABLE.rename(columns={"llm": name})).hints is None


@pytest.mark.parametrize("names", [[0, 1, 2], ["Yes", "no", "unsure"], ["low", "medium", "high"]])
def test_classes_that_any_column_may_hold_need_the_option(names):
    table = TABLE.replace(dict(zip(CLASSES, map(str, names), strict=True)))
    assert request(table).hints is None
    assert request(table, hint="llm").hints.nnz == N


def test_cells_as_language_models_write_them_are_read_like_clean_ones():
    forms = ["{}", " {}.", '"{}"', '["{}"]', "**{}**", "'{}.'"]
    cells = [forms[n % 6].format(c.upper().replace("_", " ")) for n, c in enumerate(TABLE.llm)]
    for options in {}, {"hint": "llm"}:
        assert said(request(TABLE.assign(llm=cells), **options)) == said(request())


def test_gaps_slips_and_refuted_values_give_no_opinion():
    cells = ["", "N/A", "unknown", "-1", "I cannot tell", *["misc"] * 6, *TABLE.llm[11:]]
    cells[-14:] = ["misc"] * 12 + ["ERROR"] * 2
    found = request(TABLE.assign(llm=cells), hint="llm")
    assert found.data.classes == CLASSES.tolist()
    assert said(found) == [[""]] * 11 + [[cell] for cell in cells[11:-14]] + [[""]] * 14


@pytest.mark.parametrize("cells", [np.arange(N) % 3, ["billing", *np.linspace(0, 1, N - 1)]])
def test_a_column_of_other_names_or_of_scores_is_refused(cells):
    with pytest.raises(InputError, match="which are not the classes"):
        request(TABLE.assign(llm=cells), hint="llm")


@pytest.mark.parametrize("options", [{}, {"hint": "llm"}])
def test_a_hint_that_gives_the_label_away_is_named(options):
    warnings = label_table(TABLE.assign(llm=TRUTH), "label", **options).summary["warnings"]
    assert any("'llm' may give the label away" in each for each in warnings)


def test_a_hint_that_was_corrected_beside_the_labels_earns_no_accuracy_but_a_good_one_does():
    corrected = label_table(TABLE.assign(llm=TABLE.label.fillna(TABLE.llm)), "label")
    assert corrected.accuracy is None
    assert "corrected in the labeled rows" in corrected.summary["unfair"]
    assert label_table(TABLE.assign(llm=TRUTH), "label").accuracy > 0.9


def test_no_accuracy_is_stated_if_mostly_labeled_rows_have_the_hint():
    table = TABLE.assign(llm=np.where(np.arange(N) < 2 * LABELS, TRUTH, None))
    assert label_table(table, "label", hint="llm").accuracy is None


@pytest.mark.parametrize(
    "text",
    [
        "phrase,class\ncue0,billing\ncue1,lost_card\ncue2 x,shipping\n",
        "Label;Keyword;note\r\nbilling;cue0;\r\n\r\nlost_card;cue1;new\r\nshipping; cue2  x;\r\n",
        "cue0\tbilling\ncue1\tlost_card\ncue2 x\tshipping\ncue0\tbilling",
        "trigger,queue\ncue0,billing\ncue1,lost_card\ncue2 x,shipping\n",
        '{"cue0": "billing", "cue1": "lost_card", "cue2 x": "shipping"}',
        '{"billing": ["cue0"], "lost_card": ["cue1"], "shipping": ["cue2 x"]}',
        '[{"a": "billing", "b": "cue0"}, {"a": "lost_card", "b": "cue1"}, '
        '{"a": "shipping", "b": "cue2 x"}]',
        "billing,cue0\nlost_card,cue1\nshipping,cue2 x\n",
    ],
)
def test_a_file_of_rules_as_people_write_it(text, tmp_path):
    (path := tmp_path / "rules.csv").write_text(text)
    assert sorted(request(rules=path).sources.rules) == RULES


@pytest.mark.parametrize("phrase", ["billing", "label", "text"])
def test_a_first_rule_may_look_like_a_header(phrase, tmp_path):
    (path := tmp_path / "rules.csv").write_text(f"{phrase},billing\ncue1,lost_card\n")
    assert [phrase, "billing"] in request(rules=path).sources.rules
    with pytest.raises(InputError, match="may be a header or a rule"):
        request(TABLE.assign(label=None), rules=path)


@pytest.mark.parametrize("rows", [0, 5])
def test_a_class_that_few_rules_name_and_no_label_has_stays_rare(rows):
    table = TABLE.drop(columns="llm")
    table.loc[N - rows :, "text"] = "it was stolen"
    found = label_table(table, "label", rules=[*RULES, ["stolen", "fraud"]]).predictions
    assert np.flatnonzero(found.predicted_label == "fraud").tolist() == [*range(N - rows, N)]


@pytest.mark.parametrize(
    ("rules", "fault"), [([["refund", ""]], "needs a phrase and a class"), ({}, "has no rule")]
)
def test_bad_rules_are_refused(rules, fault):
    with pytest.raises(InputError, match=fault):
        read_rules(rules)


@pytest.mark.parametrize(
    ("phrase", "text", "is_found"),
    [
        ("refund", "A REFUND, please", True),
        ("refund", "refunded", False),
        ("money back", "money\n back", True),
        ("can't", "I can’t", True),
        ("c++", "in C++ code", True),
        ("c++", "in C code", False),
        ("re.*d", "refund", False),
        ("straße", "STRASSE", True),
        ("退款", "我要退款了", True),
        ("कम", "कमी", False),
    ],
)
def test_a_phrase_is_matched_as_whole_words_in_any_case(phrase, text, is_found):
    assert bool([*matches([phrase], [text])]) == is_found


WORDS = st.lists(st.sampled_from(["a", "b", "ab"]), min_size=1, max_size=6).map(" ".join)


@given(st.lists(WORDS, max_size=5), st.lists(WORDS, max_size=5))
def test_matching_agrees_with_a_search_for_each_phrase(phrases, texts):
    pairs = np.ndindex(len(texts), len(phrases))
    assert {*matches(phrases, texts)} == {
        (t, p) for t, p in pairs if f" {phrases[p]} " in f" {texts[t]} "
    }

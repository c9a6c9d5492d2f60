"""No text is lost or drowned without a word."""

import numpy as np
import pytest
from sklearn.preprocessing import normalize

from jointgraph.features.blocks.block import Settings
from jointgraph.features.boilerplate import without_markup
from jointgraph.features.column_kinds import choose_columns
from jointgraph.features.ngrams import Ngrams
from jointgraph.features.table_features import TableFeaturizer
from jointgraph.tables.table import Table

RNG = np.random.default_rng(0)
TEXTS = [" ".join(f"word{n}" for n in RNG.integers(40, size=8)) for _ in range(40)]


def table(**columns):
    return Table("t.csv", columns, list(range(2, 2 + len(next(iter(columns.values()))))))


def features(named=(), **columns):
    source = table(**columns)
    kinds = choose_columns(source, None, text=named)
    return TableFeaturizer.fit(source, kinds, Settings())[1].matrix


def test_texts_in_swapped_columns_differ():
    X = features(good=TEXTS, bad=TEXTS[::-1])
    assert np.linalg.norm(X[0] - X[-1]) > 1


def test_a_long_column_cuts_no_other_and_its_name_changes_nothing(caplog):
    log = [f"entry {row} " + "nothing to report " * 600 for row in range(40)]
    X = features(a=log, summary=TEXTS)
    assert "40 of 40 texts in the column 'a' are cut after 10,000 characters" in caplog.text
    np.testing.assert_array_equal(X, features(z=log, summary=TEXTS))
    alone = features(summary=TEXTS)
    np.testing.assert_allclose(normalize(X[:, -alone.shape[1] :]), alone, atol=1e-6)


def test_a_named_text_column_without_a_word_is_passed_over():
    both = features(["note", "empty"], note=TEXTS, empty=["", "..."] * 20)
    np.testing.assert_array_equal(both, features(note=TEXTS))


@pytest.mark.parametrize(
    "pair", ["😀 😡", "👍🏽 👎🏽", "🇩🇪 🇫🇷", "❤️ ☹", ":) :(", ":-D :-/", "<3 </3", "^_^ -_-"]
)
def test_emoji_and_emoticons_are_terms(pair):
    texts = [f"{text} {mark}" for text in TEXTS for mark in pair.split()]
    X = Ngrams.fit(texts, 128).transform(texts)
    lead = X @ (X[::2].mean(axis=0) - X[1::2].mean(axis=0))
    assert lead[::2].min() > lead[1::2].max()


def test_addresses_times_and_code_hold_no_emoticon():
    terms = Ngrams.fit(["see http://a.org at 10:30, f(x[1:]) or C:\\Docs; a=(b)"] * 2, 2).terms
    assert all(term[0].isalnum() or term[0] == "#" for term in terms)


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ('<p class="x">Fish&nbsp;&amp; chips</p><p>to go</p>', "Fish\xa0& chips to go"),
        ("<style>p {color: red}</style>one<br>two <!-- no -->", "one two"),
        ("<b>1 < 2</b> and 3 > 2", "1 < 2 and 3 > 2"),
        ("if x<y then fail<br>and z>3", "if x<y then fail and z>3"),
        ("&lt;p&gt;Fish &amp;amp; chips&lt;/p&gt;", "Fish & chips"),
        ("mail <ann@example.org> if a<b", "mail <ann@example.org> if a<b"),
    ],
)
def test_markup_is_taken_out(cell, shown):
    assert without_markup(cell) == shown


def test_html_gives_the_features_of_its_text():
    marked = [f'<div style="color:{row}"><p>{text}</p></div>' for row, text in enumerate(TEXTS)]
    np.testing.assert_array_equal(features(text=marked), features(text=TEXTS))


@pytest.mark.parametrize("between", [" ", "\n\n-- \n"])
def test_repeated_passages_are_named_and_repeated_texts_are_not(caplog, between):
    features(text=TEXTS + [TEXTS[0]] * 20)
    assert not caplog.text
    notice = "Sent from my phone, please excuse the brevity and any typing slips"
    features(text=[text + (between + notice) * (row % 2) for row, text in enumerate(TEXTS)])
    assert "many texts repeat, such as 'Sent from" in caplog.text.replace("'-- ", "'")


@pytest.mark.parametrize(
    "form",
    [
        "{}/Mar/24 1:17 PM",
        "{}. März 2024",
        "{} de marzo de 2024",
        "March {}, 2024 at 1:17 p.m.",
        "Sun Mar {} 13:17:00 UTC 2024",
        "Sun, {} Mar 2024 13:17:00 +0100",
        "{}/Mar/2024:13:17:00 +0000",
        "2024年3月{}日",
    ],
)
def test_dates_are_ignored(form):
    columns = table(note=TEXTS, when=[form.format(1 + row % 28) for row in range(40)])
    assert choose_columns(columns).ignored == {"when": "dates"}


@pytest.mark.parametrize(
    ("code", "is_named"),
    [("-999", True), ("9999", True), ("-9", True), ("-32768", True), ("99", False)],
)
def test_a_number_that_stands_for_a_gap_is_no_amount(code, is_named):
    def sizes(gap):
        return features(size=[gap if row % 9 == 0 else f"{2.5 * row}" for row in range(40)])

    assert np.array_equal(sizes(code)[:, 0], sizes("")[:, 0]) == is_named
    assert sizes(code)[:, 1:].sum() == 5 * is_named


def test_codes_that_start_like_a_month_are_no_dates():
    columns = table(a=["Gen 2 256", "Gen 3 64"] * 9, b=["Mark 3-11", "Mark 4-12"] * 9)
    assert not choose_columns(columns).ignored


@pytest.mark.parametrize(
    ("cells", "is_named"),
    [("0 1 -999", True), ("1 2 99", True), ("3 4 5 -998 -999", True), ("199 299 499 999", False)],
)
def test_codes_among_few_values(cells, is_named):
    assert features(size=cells.split() * 5).shape[1] == 1 + is_named


@pytest.mark.parametrize("labels", [0, 20])
def test_a_name_weighs_less_than_the_message_and_labels_know_better_than_length(labels):
    y = np.where(np.arange(40) < labels, np.arange(40) % 2, -1)
    subject = [["parcel late", "wrong invoice"][row % 2] + f" {row}" for row in range(40)]
    both = table(subject=subject, thread=TEXTS)
    kinds = choose_columns(both, text=["subject", "thread"])
    featurizer, (X, *_) = TableFeaturizer.fit(both, kinds, Settings(), y)
    weights = dict(zip(featurizer.columns, featurizer.text_weights, strict=True))
    assert weights["subject" if labels else "thread"] == 1
    assert weights["thread" if labels else "subject"] < 0.3
    np.testing.assert_array_equal(featurizer.transform(both).matrix, X)

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from jointgraph.errors import InputError
from jointgraph.features.blocks.block import Settings
from jointgraph.features.blocks.categories import Categories
from jointgraph.features.blocks.numbers import Numbers
from jointgraph.features.column_kinds import choose_columns
from jointgraph.features.table_features import TableFeaturizer
from jointgraph.features.tfidf import Tfidf, tfidf
from jointgraph.tables.table import Table

rng = np.random.default_rng(0)
VALUES = rng.uniform(size=100)
TEXTS = [" ".join(rng.choice(["red", "blue", "box", "late", "lost"], 6)) for _ in range(100)]


def column(cells):
    return Table("t", {"x": [*map(str, cells)]}, [0] * len(cells), decimal=".")


def featurized(table, label):
    return TableFeaturizer.fit(table, choose_columns(table, label), Settings())[1].matrix


def scaled(values):
    return Numbers.fit(column(values), ["x"], Settings())[1][:, 0]


def test_tfidf_at_full_rank_keeps_scikit_learns_cosines():
    exact = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2), min_df=2).fit_transform(TEXTS)
    features = tfidf(TEXTS)
    np.testing.assert_allclose(features @ features.T, (exact @ exact.T).toarray(), atol=1e-5)


def test_tfidf_of_new_texts():
    fitted, features = Tfidf.fit(TEXTS, dimensions=5)
    new = fitted.transform([TEXTS[0].upper(), "", "unheard of"])
    np.testing.assert_allclose(new[0], features[0], atol=1e-6)
    assert np.linalg.norm(new, axis=1) == pytest.approx([1, 0, 0], abs=1e-6)


def test_tfidf_of_text_without_spaces_and_without_words():
    late, later, bill, _ = tfidf(["包裹迟到", "我的包裹迟到了", "发票错误", "发票太高"])
    assert late @ later > 0.9 > 0.1 > late @ bill
    with pytest.raises(InputError, match="None of the 2 texts holds a word"):
        tfidf(["", "?!"])


@pytest.mark.parametrize(("factor", "offset"), [(1, 0), (1e6, 0), (1e-6, 0), (1, 1e6), (1e200, 0)])
def test_scaling_is_standardisation_in_any_unit(factor, offset):
    np.testing.assert_allclose(scaled(VALUES * factor + offset), scale(VALUES), atol=1e-6)


def test_one_far_cell_does_not_flatten_its_column():
    assert scaled(np.r_[VALUES, 99999])[:-1].std() > 0.8


@pytest.mark.parametrize("largest", ["1.7976931348623157e+308", "3.4028235e+38", "3.4e38"])
@pytest.mark.parametrize("signs", ["+", "-", "+-"])
def test_the_largest_float_is_a_gap(largest, signs):
    cells = [sign + largest for sign in signs] * 5
    expected = scaled([*VALUES, *[""] * len(cells)])
    np.testing.assert_array_equal(scaled([*VALUES, *cells]), expected)


def test_a_gap_gets_the_median():
    result = scaled(np.array([1, 2, 9, np.nan]))
    assert result[3] == result[1]


def test_categories_merge_spellings_and_leave_rare_values_out():
    block, _ = Categories.fit(column(["a", "A ", "a", "", "", "rare"]), ["x"], Settings())
    assert block.transform(column(["A", "", "rare", "new"])).tolist() == [
        [1, 0],
        [0, 1],
        [0, 0],
        [0, 0],
    ]


def test_features_depend_neither_on_labels_nor_on_the_order_of_columns():
    columns = {
        "t": TEXTS,
        "x": [*map(str, VALUES)],
        "z": [*map(str, VALUES**2)],
        "y": ["a", "b"] * 50,
    }
    other = dict(reversed(columns.items())) | {"y": ["c"] * 100}
    first, second = (featurized(Table("t", c, [0] * 100), "y") for c in (columns, other))
    np.testing.assert_array_equal(first, second)
    leading = np.linalg.eigvalsh(np.cov(first[:, :-2].T))[-1]
    assert first[:, -1].var() == pytest.approx(leading)


def test_very_many_categories_are_reduced_and_keep_their_classes():
    rng, classes = np.random.default_rng(100), np.arange(600) % 2
    codes = np.where(
        rng.random((600, 60)) < 0.2, classes[:, None], rng.integers(40, size=(600, 60))
    )
    columns = {f"c{n}": [f"v{code}" for code in each] for n, each in enumerate(codes.T)}
    table = Table("t", columns, [*range(600)])
    block, features = Categories.fit(table, [*columns], Settings())
    assert features.shape == (600, 256)
    assert LogisticRegression().fit(features[:100], classes[:100]).score(features, classes) > 0.95
    stored = Categories.from_arrays(block.to_arrays())
    assert np.array_equal(stored.transform(table.of_rows(np.arange(5))), features[:5])
    backwards = Categories.fit(table.of_rows(np.arange(600)[::-1]), [*columns], Settings())[1]
    assert np.array_equal(backwards[::-1], features)

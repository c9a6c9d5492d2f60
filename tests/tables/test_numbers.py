import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jointgraph.errors import InputError
from jointgraph.tables.numbers import read_numbers
from jointgraph.tables.table import Table


def numbers(cells, other=None, **options):
    columns = {"x": cells, "other": other or [""] * len(cells)}
    return read_numbers(Table("t.csv", columns, [2, 3, 4, 5][: len(cells)], **options), "x")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,5", "1.234", "1.234,5"], [1.5, 1234, 1234.5]),
        (["1.5", "1,234", "12,34,567"], [1.5, 1234, 1234567]),
        (["1\u202f234,5", "1'234"], [1234.5, 1234]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["−5", "(5)", "5-", "+5"], [-5, -5, -5, 5]),
        (["$1.50", "-€2", "3 EUR", "50%"], [1.5, -2, 3, 0.5]),
        (["1E-3", "1,5e2", ".5", "１２"], [0.001, 150, 0.5, 12]),
        (["5 kg", "7.5kg", "8 kg", "500 g"], [5, 7.5, 8, np.nan]),
        (["", "#DIV/0!", "-inf", "1e999"], [np.nan] * 4),
    ],
)
def test_spellings(cells, expected):
    np.testing.assert_array_equal(numbers(cells), expected)


@given(st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=4), st.sampled_from([".,", ",.", ", "]))
def test_any_amount_in_any_convention(values, marks):
    cells = [f"{value:,.2f}".translate(str.maketrans(".,", marks)) for value in values]
    assert numbers(cells).tolist() == [float(f"{value:.2f}") for value in values]


def test_an_ambiguous_number_is_settled_by_the_file_or_the_user():
    cells = ["950", "1.234"]
    assert numbers(cells, other=["0,5", "2"])[1] == 1234
    assert numbers(cells, other=["0.5", "2"])[1] == 1.234
    assert numbers(cells, likely_decimal=".")[1] == 1.234
    assert numbers(cells, decimal=",")[1] == 1234
    with pytest.raises(InputError, match=r"line 3: '1\.234' .* 1\.234 or 1234.*--decimal"):
        numbers(cells)


def test_a_word_among_numbers_is_named(caplog):
    assert np.isnan(numbers(["1", "n/a", "about 3"])[2])
    assert "line 4: 'about 3' in the column 'x' is not a number" in caplog.text

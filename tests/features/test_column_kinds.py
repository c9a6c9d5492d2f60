import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jointgraph.errors import InputError
from jointgraph.features.blocks.block import BLOCKS, Settings
from jointgraph.features.blocks.durations import seconds
from jointgraph.features.blocks.numbers import Numbers
from jointgraph.features.blocks.tags import Tags
from jointgraph.features.column_kinds import choose_columns
from jointgraph.tables.table import Table

N = 40
RANDOM = np.random.default_rng(0).permutation(10_000)[:N].tolist()
SENTENCES = [f"the parcel number {n} is late" for n in RANDOM]


def kinds(columns, **options):
    cells = {
        name: [str(values[i % len(values)]) for i in range(N)] for name, values in columns.items()
    }
    return choose_columns(Table("t.csv", cells, list(range(N))), **options)


@pytest.mark.parametrize(
    ("name", "values", "verdict"),
    [
        ("ID", RANDOM, "id"),
        ("customerId", [*RANDOM[:30], "n/a"], "id"),
        ("shop_id", [1, 2, 3], "category"),
        ("id", SENTENCES, "text"),
        ("fluid_id", [n / 7 for n in RANDOM], "numeric"),
        ("lipid", RANDOM, "numeric"),
        ("LIPID", RANDOM, "numeric"),
        ("candidate_salary", [30_000 + n for n in RANDOM], "numeric"),
        ("deals closed", [30_000 + n for n in RANDOM], "numeric"),
        ("x", ["050", *RANDOM], "numeric"),
        ("x", [*range(100, 139), "none"], "id"),
        ("x", ["1:04:19", "0:16:07", "59:01", "late", "2:00:00"], "duration"),
        ("x", ["5 min", "2 h"], "duration"),
        ("x", [*(f"{n} m" for n in RANDOM[1:]), "tall"], "numeric"),
        ("x", ["1S", "3D", "2H"], "category"),
        ("x", [f"img/{'ab'[n % 2]}/{n // 2}.jpg" for n in range(N)], "id"),
        ("x", [f"INV/2024/{n}" for n in RANDOM], "id"),
        ("revenue", [10**7 + 8000 * n for n in RANDOM], "numeric"),
        ("sales_to_date", [30_000 + n for n in RANDOM], "numeric"),
        ("birthdate", [30_000 + n for n in RANDOM], "dates"),
        ("shop_id", ["17.0", "-1", "3.0"], "category"),
        *(
            ("x", [f"a{s}b", f"c{s}a{s}d", f"b{s}d", "c"], "tags")
            for s in ("|", ";", ", ", " / ", " #")
        ),
        ("x", ['["a", "b"]', "['b' 'c d']", "[]", '["a", "c d"]'], "tags"),
        ("x", ["1,5", "2,5", "1,25"], "numeric"),
        ("x", ["Hi, all. It is late.", "Hi, Bo. It is lost.", "Hi, you. It is late!"], "text"),
        ("Ticket no.", RANDOM, "id"),
        ("x", range(100, 100 + N), "id"),
        ("x", sorted(RANDOM), "id"),
        ("USERID", RANDOM, "id"),
        ("ticket", [40_000_000 + n for n in RANDOM], "id"),
        ("x", [f"T-{n}" for n in RANDOM], "id"),
        ("x", [f"{n * 2654435761:x}" for n in RANDOM], "id"),
        ("paid", RANDOM, "numeric"),
        ("humid", ["1,5", "2", "n/a", ""], "numeric"),
        ("x", ["5 kg", "7 kg"], "numeric"),
        ("zip", ["02134", "10001"], "category"),
        ("x", ["New York", "Rome", "NA"], "category"),
        ("x", ["x", ""], "category"),
        ("x", SENTENCES, "text"),
        ("x", [f"包裹{n}还没有送到" for n in RANDOM], "text"),
        ("x", ["2025-01-31T10:00:00Z", "31/01/2025", "31 Jan 2025", "Jan 31, 2025"], "dates"),
        ("created", [45663, 45700], "dates"),
        ("x", ["a", "A "], "constant"),
        ("x", ["", "NaN"], "empty"),
        ("Confidence", [0.1, 0.9], "named like an output column"),
    ],
)
def test_guesses(name, values, verdict):
    chosen = kinds({name: values, "other": [1.5, 2.5]})
    assert (chosen.used | chosen.ignored)[name] == verdict


def test_named_columns_are_as_told():
    columns = {"id": RANDOM, "A": SENTENCES, "b": SENTENCES, "c": [1, 2], "d": [1, 2], "y": [1, 2]}
    chosen = kinds(columns, label="y", numeric=["id"], text=["a"], category=["c"], ignore=["d"])
    assert chosen.used == {"id": "numeric", "A": "text", "c": "category"}
    assert [*chosen.ignored] == ["b", "d"]


def test_contradictions_and_nothing_to_learn_from():
    with pytest.raises(InputError, match="both --label and --text"):
        kinds({"y": SENTENCES}, label="y", text=["Y"])
    with pytest.raises(InputError, match=r"no column to learn from\. Ignored: id \(id\)"):
        kinds({"id": RANDOM, "y": [1, 2]}, label="y")


@pytest.mark.parametrize("first", [0x0E01, 0x0E99, 0x0F40, 0x1000, 0x1780, 0x4E00])
def test_a_script_without_spaces_is_text(first):
    cells = [
        "".join(chr(first + int(digit)) for digit in str(7**row))[-12:] for row in range(20, 60)
    ]
    assert choose_columns(Table("t.csv", {"x": cells}, list(range(40)))).used == {"x": "text"}


@given(st.integers(-(10**7), 10**7))
def test_durations_are_read_as_pandas_and_python_write_them(count):
    span = pd.Timedelta(seconds=count)
    written = [str(span), str(span.to_pytimedelta()), *[span.isoformat()] * (count >= 0)]
    assert {*map(seconds, written)} == {count}


def test_durations_as_people_write_them():
    cells = {"4:19": 259, "2:30 PM": 52_200, "1h 4m": 3840, "1.5 hours": 5400, "1.02:00:00": 93_600}
    cells |= {"6h02": 21_720, "55'38\"": 3338, "3:7:20": 11_240, "1,200 min": 72_000}
    assert {cell: seconds(cell) for cell in cells} == cells
    assert {*map(seconds, ["", "p", "12", "5 kg"])} == {None}


def test_each_common_tag_has_an_indicator():
    table = Table("t.csv", {"x": ["tin|Oak", "oak; tin", "oak|rare", ""]}, [*range(4)])
    block, marks = Tags.fit(table, ["x"], Settings())
    assert (block.values, marks.tolist()) == ([["oak", "tin"]], [[1, 1], [1, 1], [1, 0], [0, 0]])


@pytest.mark.parametrize("own", [{}, {"kind": "numeric"}, {"kind": "text"}])
def test_a_subclass_does_not_replace_a_built_in_block(own):
    with pytest.raises(TypeError, match="a `kind` of its own"):
        type("Mine", (Numbers,), own | {"__module__": __name__})
    assert BLOCKS["numeric"] is Numbers

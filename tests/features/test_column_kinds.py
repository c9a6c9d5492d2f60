import numpy as np
import pytest

from jointgraph.errors import InputError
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
        ("customerId", [1, 2, 3], "id"),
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

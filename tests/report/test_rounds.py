import pandas as pd
import pytest

from jointgraph.errors import InputError
from jointgraph.report.results import Results
from jointgraph.report.rounds import first_and_last, gain, traces

RUN = {"features": "raw", "split": "few", "classifier": "ls"}


def results():
    errors = {"a": {"x": 0.2, "y": 0.4, "new": 0.1}, "b": {"x": 0.5, "y": 0.3, "new": 0.33}}
    scores = [
        {**RUN, "dataset": dataset, "seed": seed, "method": method, "test_error": error + noise}
        for dataset in errors
        for method, error in errors[dataset].items()
        for seed, noise in enumerate([-0.01, 0.01])
    ]
    rounds = [
        {**row, "round": r, "val_error": r * row["test_error"], "effective_rank": 6 / r}
        for row in scores
        for r in (1, 2)
    ]
    return Results(pd.DataFrame(scores), pd.DataFrame(), pd.DataFrame(rounds), [], [])


def texts(row):
    return [cell.text for cell in row]


def test_the_gain_is_against_each_cells_best_rival():
    table = gain(results(), "new", ["x", "y", "absent"])
    assert [row[-1].text for row in table.rows] == ["-50%", "+10%", "-14%"]
    assert texts(table.rows[-1]) == ["mean", "", "35.0%", "35.0%", "21.5%", "-14%"]
    assert [cell.text for cell in table.rows[1] if cell.bold] == ["30.0%"]


def test_the_gain_needs_a_rival():
    with pytest.raises(InputError, match="needs one of absent"):
        gain(results(), "new", ["absent"])


def test_rounds_are_averaged_over_the_seeds():
    row = first_and_last(results()).rows[0]
    assert texts(row) == ["x", "20.0% to 40.0%", "6.0 to 3.0", "50.0% to 100.0%", "6.0 to 3.0"]
    line = traces(results(), "effective_rank").axes[0].lines[0]
    assert list(line.get_ydata()) == pytest.approx([0.2, 0.4])

import json
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from jointgraph.errors import InputError
from jointgraph.report.comparisons import across_datasets, paired, ranks
from jointgraph.report.curves import by_round, sensitivity
from jointgraph.report.results import Results
from jointgraph.report.summary import means, run_times
from jointgraph.study.jobs.significance import comparisons

RUN = {"features": "raw", "split": "few", "classifier": "ls"}


@pytest.fixture
def results():
    """Seven data sets. `new` beats `weak` on all of them, and equals `twin`."""
    rng, rows = np.random.default_rng(0), []
    for dataset, seed in product("gfedcba", range(4)):
        error = rng.uniform(0.1, 0.3)
        errors = {"weak": error + rng.uniform(0.01, 0.05), "twin": error, "new": error}
        rows += [
            RUN | {"dataset": dataset, "seed": seed, "method": method, "test_error": value}
            for method, value in errors.items()
        ]
    return Results(pd.DataFrame(rows), pd.DataFrame(), pd.DataFrame(), [], ["weak"])


def test_an_interval_is_that_of_the_paired_t_test(results):
    errors = results.scores.query("dataset == 'g'").groupby("method").test_error.agg(list)
    expected = stats.ttest_rel(errors.weak, errors.new).confidence_interval()
    table = paired(results)
    first = table.data.iloc[0]
    assert (first.dataset, first.rival) == ("g", "weak")
    assert [first.low, first.high] == pytest.approx(100 * np.array(expected))
    assert [cell.bold for cell in table.rows[-1][2:]] == [True, False]
    assert paired(results, method="weak").data.gain.max() < 0
    with pytest.raises(InputError, match="no method 'nwe'"):
        paired(results, method="nwe")


def test_on_a_fixed_split_the_interval_is_that_of_resampling_the_test_points():
    point = np.arange(1000)
    wrong = {"weak": point < 200, "new": (point >= 75) & (point < 256)}
    models = [
        {"method": name, "classifier": "ls", "baseline": False, "val_error": None}
        | {"predictions": errs, "test_error": errs.mean()}
        for name, errs in wrong.items()
    ]
    runs = pd.DataFrame(product("ab", [0, 1], ["raw"], ["fixed"]))
    runs.columns = ["dataset", "seed", "features", "split"]
    scores, tests = (
        runs.merge(pd.DataFrame(rows), "cross")
        for rows in (models, [*comparisons(models, 0 * point)])
    )
    table = paired(Results(scores, tests, pd.DataFrame(), [], []))
    gains = 100 * (1.0 * wrong["weak"] - wrong["new"])
    low, high = stats.bootstrap(
        [gains], np.mean, method="basic", random_state=0
    ).confidence_interval
    first, _, mean = table.data.itertuples()
    assert [first.low, first.high] == pytest.approx([low, high], abs=0.15)
    assert mean.high - mean.low == pytest.approx((first.high - first.low) / 2**0.5)
    assert (table.rows[0][-1].text, table.rows[0][-1].bold) == ("+1.9 ± 2.2", False)


def test_seven_wins_of_seven_have_the_exact_p_value_times_the_rivals(results):
    data = across_datasets(results).data.set_index("rival")
    columns = ["datasets_won", "datasets_lost", "datasets_p", "datasets_holm_p"]
    assert data.loc["weak", columns].tolist() == pytest.approx([7, 0, 2 / 2**7, 2 * 2 / 2**7])
    assert data.loc["twin", columns].tolist() == [0, 0, 1, 1]


def test_tied_models_share_their_rank(results):
    axes = ranks(results).axes[0]
    assert [label.get_text() for label in axes.get_yticklabels()] == ["twin", "new", "weak"]
    assert list(axes.lines[1].get_xdata()) == [1.5, 1.5, 3]


@pytest.fixture
def tried(results):
    # Validation prefers k = 8, where the test error is higher.
    rows = [
        RUN
        | {"dataset": "a", "seed": seed, "method": "joint", "round": 2, "seconds": 1 + seed}
        | {"params": json.dumps({"k": k, "alpha": alpha, "round": 2, "trade_off": k / 10})}
        | {"val_error": 1 / k, "test_error": k / 100 + alpha}
        for seed, k, alpha in product([0, 1], [2, 8], [0.1, 0.2])
    ]
    return replace(results, candidates=pd.DataFrame(rows))


def test_sensitivity_chooses_the_rest_on_validation(tried):
    _, chosen, by_k, averaged = sensitivity(tried).axes
    assert (by_k.get_xlabel(), averaged.get_xlabel()) == ("k", "α")
    assert list(chosen.lines[0].get_ydata()) == pytest.approx([0.18, 0.28])
    assert list(averaged.lines[0].get_ydata()) == pytest.approx([0.15, 0.25])


def test_sensitivity_takes_the_screening_classifier_though_another_has_more_rows(tried):
    other = tried.candidates.assign(classifier="mine")
    candidates = pd.concat([other, other, tried.candidates], ignore_index=True)
    figure = sensitivity(replace(tried, candidates=candidates, rounds=tried.candidates))
    assert figure.get_suptitle() == "joint, LS"


def test_a_run_time_is_the_sum_over_candidates_and_the_mean_over_seeds(tried):
    assert [cell.text for cell in run_times(tried).rows[0]] == ["joint", "6.00"]


def test_results_of_an_earlier_version_say_what_they_lack(results):
    with pytest.raises(InputError, match="no candidates"):
        run_times(results)
    with pytest.raises(InputError, match="no column 'macro_f1'"):
        means(results, ["test_error", "macro_f1"])


def test_rounds_orders_its_legend_and_bounds_the_objectives_change(results):
    rows = [
        RUN
        | {"dataset": "a", "seed": 0, "method": "joint", "round": number, "selected": number == 1}
        | {"split": f"unlabeled-{share}", "unlabeled": share, "val_error": 0.1, "objective": value}
        for share in (0.6, 0.9)
        for number, value in [(1, 1e-6), (2, -5)]
    ]
    figure = by_round(replace(results, rounds=pd.DataFrame(rows)))
    assert [text.get_text()[:2] for text in figure.legends[0].texts] == ["90", "60"]
    assert list(figure.axes[1].lines[0].get_ydata()) == pytest.approx([0, -1], abs=1e-6)

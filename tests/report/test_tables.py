import re
import shutil
import subprocess
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

from jointgraph.errors import InputError
from jointgraph.report.accuracy import accuracy
from jointgraph.report.formats import as_csv, as_html, as_latex, as_markdown, write_table
from jointgraph.report.poster import beside_poster
from jointgraph.report.results import Results
from jointgraph.report.summary import by_split, mean_errors, summary
from jointgraph.report.table import Cell, ResultTable
from jointgraph.study.jobs.significance import comparisons

AWKWARD = r"=1+1 <b>50%</b> & a_b|c #$ \input{x} ^~ é 語"


def results(p_values=(0.01, 0.01, 0.2), wins=9, rival=("knn", "ls")):
    cell = {"dataset": "rel", "features": "word2vec", "split": "unlabeled-0.9"}
    errors = {
        ("knn", "ls"): [0.3, 0.3, 0.3],
        ("joint", "ls"): [0.1, 0.2, 0.3],
        ("none", "logreg"): [0.25] * 3,
    }
    scores = [
        cell
        | {"seed": seed, "method": method, "classifier": classifier}
        | {"val_error": 0.2, "test_error": error}
        for (method, classifier), values in errors.items()
        for seed, error in enumerate(values)
    ]
    test = {"method": "joint", "classifier": "ls", "wins": wins, "losses": 5}
    test |= {
        "rival_method": rival[0],
        "rival_classifier": rival[1],
        "best_baseline": "knn" in rival,
    }
    tests = [cell | test | {"seed": seed, "p_value": p} for seed, p in enumerate(p_values)]
    return Results(pd.DataFrame(scores), pd.DataFrame(tests), pd.DataFrame(), [], ["knn"])


def test_accuracy_is_mean_and_sd_with_the_best_in_bold():
    lines = as_markdown(accuracy(results(), ["ls"]), "").splitlines()
    assert lines[2] == "| Data | Split | knn | joint | logreg |"
    assert lines[4] == "| rel | 90% unlabeled | 70.0 ± 0.0 | † **80.0 ± 10.0** | 75.0 ± 0.0 |"


@pytest.mark.parametrize("changes", [{"p_values": (0.01, 0.2, 0.2)}, {"wins": 0}])
def test_a_dagger_needs_significant_wins_on_most_seeds(changes):
    assert not any(cell.dagger for cell in accuracy(results(**changes)).rows[0])


def test_a_win_over_logistic_regression_has_its_own_mark():
    table = accuracy(results(rival=("none", "logreg")))
    assert [cell.marks for cell in table.rows[0][2:]] == ["", "‡", ""]
    assert "logistic regression" in table.note
    assert "†" not in table.note
    assert "(knn)" in accuracy(results()).note


def test_own_scores_earn_a_dagger_only_against_the_baseline_in_the_same_table():
    truth, cell = np.zeros(100, int), {"dataset": "d", "features": "f", "split": "s", "seed": 0}
    wrong = {("given", "ls"): 40, ("given", "gcn"): 5, ("mine", "own"): 20}
    models = [
        {"method": method, "classifier": classifier, "baseline": method == "given", "val_loss": 0}
        | {"val_error": n / 100, "test_error": n / 100, "predictions": np.arange(100) < n}
        for (method, classifier), n in wrong.items()
    ]
    scores, tests = (pd.DataFrame(r).assign(**cell) for r in (models, comparisons(models, truth)))
    both = Results(scores, tests, pd.DataFrame(), [], ["given"])
    assert [accuracy(both, [name]).rows[0][-1].dagger for name in ("ls", "gcn")] == [True, False]
    assert summary(both).data.daggers.sum() == 0


def test_marks_count_the_seeds_of_their_own_cell():
    few = results()
    many = pd.concat(few.scores.assign(dataset="other", seed=10 + i) for i in range(9))
    both = replace(few, scores=pd.concat([few.scores, many], ignore_index=True))
    assert accuracy(both).rows[0][3].dagger


def test_each_error_stays_under_its_own_split_and_model():
    rng = np.random.default_rng(0)
    keys = list(product(["z", "b", "m"], ["ls", "gcn"], ["s-20", "s-1", "s-5"]))
    scores = pd.DataFrame(keys, columns=["method", "classifier", "split"])
    scores = scores.assign(dataset="d", test_error=rng.random(len(keys)))
    table = by_split(replace(results(), scores=scores))
    assert table.header[2:] == ["s-20", "s-1", "s-5"]
    shown = [cell.text for row in table.rows for cell in row[2:]]
    assert shown == [f"{error:.1%}" for error in scores.test_error]


def test_a_scores_file_that_is_cut_anywhere_is_named(root, tmp_path):
    folder, scores = root / "results/published/ablation", tmp_path / "scores.csv"
    whole = (folder / "scores.csv").read_bytes()
    others = [folder / "significance.csv", folder / "rounds.csv", folder / "absent.csv"]
    for length in (0, 20, whole.index(b"\n") + 1, whole.rindex(b"\n", 0, -1) + 1, len(whole) - 2):
        scores.write_bytes(whole[:length])
        with pytest.raises(InputError, match=r"scores\.csv is damaged.*run the study again"):
            Results.read(scores, *others, toys=[], baselines=[])
    scores.write_bytes(whole)
    assert Results.read(scores, *others, toys=[], baselines=[]).candidates.empty


def test_latex_labels_a_table_by_its_name(tmp_path):
    write_table(tmp_path / "my_table.tex", accuracy(results()), "Title", "Caption.")
    assert r"\label{tab:my-table}" in (tmp_path / "my_table.tex").read_text()


def test_the_posters_values_stand_beside_ours():
    assert [cell.text for cell in beside_poster(results()).rows[0][2:]] == [
        "30.0% (25.3%)",
        "20.0% (16.9%)",
    ]


def test_the_summary_counts_wins_over_the_baselines():
    assert [cell.text for cell in summary(results()).rows[1][2:]] == [
        "joint",
        "20.0%",
        "1 of 1",
        "1 of 1",
    ]


@pytest.fixture
def awkward():
    return ResultTable(
        [AWKWARD], [[Cell(AWKWARD, bold=True, dagger=True)]], 1, pd.DataFrame({"name": [AWKWARD]})
    )


def test_text_stays_text(awkward):
    assert "&lt;b&gt;50%" in as_html(awkward, AWKWARD)
    assert "<b>50%" not in as_html(awkward, AWKWARD)
    assert r"a\_b\|c" in as_markdown(awkward, "")
    assert as_csv(awkward, "").splitlines()[1].startswith("'=1+1")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize(
    "page",
    [r"{article}\textwidth=5.5in", r"[twocolumn]{article}\textwidth=6.3in\columnsep=0.25in"],
)
def test_latex_needs_no_package_fits_the_page_and_repeats_no_label(page, awkward, root, tmp_path):
    published = [path.read_text() for path in root.glob("results/published/*/tables/*.tex")]
    body = "\\clearpage\n".join([as_latex(awkward, AWKWARD), *published])
    (tmp_path / "t.tex").write_text(
        rf"\documentclass{page}\textheight=9in\begin{{document}}{body}\end{{document}}"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=batchmode", "t.tex"], cwd=tmp_path
    )
    labels = re.findall(r"newlabel\{(.*?)\}", (tmp_path / "t.aux").read_text())
    assert len(labels) == len(set(labels)) > len(published)
    log = (tmp_path / "t.log").read_text("latin-1")
    assert done.returncode == 0, log[-2000:]
    assert not re.findall("Overfull .hbox.*|Float too large.*", log)


def test_mean_errors_can_go_by_hyperparameters():
    tried = pd.DataFrame(
        {"params": f'{{"k": {k}, "round": {number}}}', "round": number, "val_error": k * error}
        for k in (1, 2)
        for number, error in [(1, 0.1), (1, 0.3), (2, 0.1)]
    )
    table = mean_errors(replace(results(), candidates=tried), ["k"], "round", "val_error", True)
    assert table.header == ["K", "1", "2", "mean"]
    assert [cell.text for cell in table.rows[1]] == ["2", "40.0%", "20.0%", "30.0%"]


def test_mean_errors_hides_no_gap_and_names_a_wrong_column():
    tried = pd.DataFrame({"params": "{}", "k": [1, 1, 2], "round": [1, 2, 1], "val_error": 0.1})
    with_gap = replace(results(), candidates=tried)
    table = mean_errors(with_gap, "k", "round", "val_error", True)
    assert [cell.text for cell in table.rows[1]] == ["2", "10.0%", "–", "–"]
    with pytest.raises(InputError, match="no column 'kk'"):
        mean_errors(with_gap, ["kk"], "round", "val_error", True)


@pytest.mark.parametrize(("title", "start"), [("Fit", "Fit."), ("Fit.", "Fit."), ("Fit?", "Fit?")])
def test_a_title_ends_in_one_mark(tmp_path, title, start):
    write_table(tmp_path / "table.md", accuracy(results()), title, "Caption.")
    assert (tmp_path / "table.md").read_text().startswith(f"{start} Caption.")

"""Rows to predict that are unlike the labeled ones are named, and ordinary tables stay quiet."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact
from sklearn.datasets import load_breast_cancer, load_digits, load_wine

from jointgraph import JointGraphClassifier, label_table, load
from jointgraph.data.corpora import trec
from jointgraph.errors import InputError
from jointgraph.features.profiles import Shares
from jointgraph.labeling.estimates.fairness import FairnessCheck
from jointgraph.labeling.estimates.guessing import beats_guessing
from jointgraph.labeling.output import picture
from jointgraph.labeling.round import familiarity
from jointgraph.labeling.round.labeling_round import label_rows
from jointgraph.methods.committee.held_out import HeldOut

pytestmark = pytest.mark.slow

WORDS = np.array([f"{topic}{n}" for topic in ("fee", "box", "bug", "key") for n in range(30)])


def parcels(seed, rows=300):
    rng = np.random.default_rng(seed)
    truth = rng.integers(4, size=rows)
    columns = {
        "weight": rng.lognormal(truth / 2, 0.5).round(2),
        "insured": rng.choice(["true", "false"], rows),
        "town": rng.choice([f"town-{n}" for n in range(30)], rows),
        "note": [" ".join(WORDS[30 * c + rng.integers(30, size=6)]) for c in truth],
        "embedding": [*rng.normal(size=(rows, 8)).round(3)],
    }
    return pd.DataFrame(columns | {"label": [f"c{c}" for c in truth]})


def labeled(frame, rows):
    return frame.assign(label=frame.label.where(np.isin(np.arange(len(frame)), rows)))


@pytest.fixture(scope="module")
def result():
    return label_table(labeled(parcels(0), range(60)), "label")


@pytest.fixture(scope="module")
def model(result, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(picture, "MAX_NODES", 25)
        result.save(folder := tmp_path_factory.mktemp("saved"))
    return load(folder)


CHANGES = {
    "tonnes": ("weight", lambda cells: cells / 1000, "mostly 0.000"),
    "pounds": ("weight", lambda cells: cells * 2.2, "mostly"),
    "gaps": ("weight", lambda cells: cells.where(cells.index % 2 == 0), "a gap is in 50%"),
    "recoded": ("insured", lambda cells: (cells == "true").astype(int), "values such as '"),
    "one recoded": ("insured", lambda cells: cells.replace("true", "yes"), "'yes'"),
    "codes": ("town", lambda cells: cells.str.replace("town", "t"), "values such as 't-"),
    "a new notice": ("note", lambda cells: cells + " automated", "'automated' is in 100%"),
    "cut short": ("note", lambda cells: cells.str[:12], "length"),
    "another encoder": ("embedding", lambda cells: cells / 3, "distance from the mean"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_column_that_changed_is_named_at_predict(model, caplog, change):
    column, changed, how = CHANGES[change]
    new = parcels(1, 150)
    model.predict(new.assign(**{column: changed(new[column])}))
    assert f"in the column {column!r}" in caplog.text
    assert how in caplog.text
    assert caplog.text.count("in the column") == 1


def test_one_row_is_enough_for_a_new_value_in_a_column_of_fixed_ones(model, caplog):
    model.predict(parcels(1, 1).assign(insured="1"))
    assert "'insured', values such as '1'" in caplog.text


@pytest.mark.parametrize("rows", [1, 3, 30, 1000])
def test_new_rows_of_the_same_kind_are_quiet(model, caplog, rows):
    for seed in range(1, 6):
        model.predict(parcels(seed, rows))
    assert not caplog.text


def test_the_test_of_shares_is_fishers():
    old, new = Shares("x", 50, {"a": 10}, False), Shares("x", 30, {"a": 20}, False)
    (contrast,) = old.contrasts(new)
    assert contrast.p == pytest.approx(2 * fisher_exact([[20, 10], [10, 40]], "greater")[1])


@pytest.mark.parametrize("column", ["weight", "note", "embedding"])
def test_no_accuracy_is_claimed_for_the_top_of_a_sorted_file(column):
    frame = parcels(0).sort_values("label")
    frame["embedding"] += frame.label.str[1].astype(int)
    result = label_table(labeled(frame[[column, "label"]], range(110)), "label")
    assert (result.accuracy, result.interval) == (None, None)
    assert column in result.summary["unfair"]
    assert "sorted by class" in result.summary["unfair"]
    assert "not known" in str(result)


def test_fair_labels_may_be_sorted(result):
    sorted_ = label_table(labeled(parcels(0), range(60)).sort_values("label"), "label")
    assert sorted_.accuracy == pytest.approx(result.accuracy)


@pytest.mark.parametrize("is_sorted", [True, False])
def test_labels_with_other_shares_of_the_classes_are_no_sample(is_sorted):
    """The columns overlap too much to tell."""
    rng, truth = np.random.default_rng(0), np.arange(1200) // 600
    frame = pd.DataFrame(rng.normal(size=(1200, 8)) + 0.6 * truth[:, None]).assign(label=truth)
    frame = labeled(frame, range(510, 630) if is_sorted else range(420, 630))
    result = label_table(frame if is_sorted else frame.sample(frac=1, random_state=0), "label")
    assert result.accuracy is None


def test_the_top_of_a_sorted_file_that_holds_all_of_a_rare_class_seldom_passes():
    truth, passed = (np.arange(1000) >= 12).astype(int), 0
    for rng in map(np.random.default_rng, range(100, 106)):
        frame = pd.DataFrame(rng.normal(size=(1000, 8)) + truth[:, None]).assign(label=truth)
        passed += label_table(labeled(frame, range(150)), "label").accuracy is not None
    assert passed <= 1


def machines():
    """Each machine has its own class and readings, so the readings say nothing of a new one."""
    rng = np.random.default_rng(0)
    machine = np.repeat(np.arange(40), 8)
    readings = rng.normal(size=(40, 6))[machine] + 0.4 * rng.normal(size=(320, 6))
    frame = pd.DataFrame(readings).add_prefix("sensor ")
    return frame.assign(machine_id=[f"M{m}" for m in machine], label=machine % 2)


def test_a_repeated_id_suggests_groups_and_groups_are_held_out_whole():
    frame = labeled(machines(), range(128))
    plain = label_table(frame, "label")
    assert plain.accuracy is None
    assert "--group 'machine_id'" in plain.summary["unfair"]
    assert plain.summary["held_out"]["accuracy"] > 0.8

    grouped = label_table(frame, "label", group="Machine ID")
    assert grouped.summary["held_out"]["accuracy"] < plain.summary["held_out"]["accuracy"] - 0.1
    assert grouped.interval[0] < 0.5 < grouped.interval[1]
    assert label_table(grouped.predictions, "label").accuracy == grouped.accuracy


@pytest.mark.parametrize("has_graph", [False, True])
def test_the_estimator_keeps_each_group_in_one_fold(has_graph):
    frame = machines()
    y, edges = np.where(frame.index < 128, frame.label, -1), [range(319), range(1, 320)]
    model = JointGraphClassifier(random_state=0)
    X, graph = frame.iloc[:, :6], np.array(edges) if has_graph else None
    held_out = model.fit(X, y, graph=graph, groups=frame.machine_id).held_out_
    assert pd.Series(held_out.folds).groupby(held_out.rows // 8).nunique().tolist() == [1] * 16
    with pytest.raises(InputError, match="one name for each of the 320 rows"):
        model.fit(X, y, groups=[1, 2])


@pytest.mark.parametrize("count", [1, 2])
def test_too_few_groups_give_no_accuracy(count):
    frame = labeled(machines(), range(128))
    result = label_table(frame.assign(site=frame.label.fillna(0) % count), "label", group="site")
    assert result.accuracy is None
    assert any("two or more groups of 'site'" in each for each in result.summary["warnings"])


def benchmark(name, request):
    if name == "trec":
        data = trec(request.getfixturevalue("shared_data") / "train_5500.label")
        return pd.DataFrame({"text": data.inputs, "label": data.labels})[:800]
    if name in ("credit", "telco"):
        return pd.read_csv(request.getfixturevalue("shared_data") / f"tables/{name}.csv")[:800]
    load = {"cancer": load_breast_cancer, "digits": load_digits, "wine": load_wine}[name]
    return load(as_frame=True).frame.rename(columns={"target": "label"})[:800]


@pytest.mark.parametrize("name", ["cancer", "digits", "wine", "credit", "telco", "trec"])
def test_random_labels_of_real_tables_are_fair(name, request):
    result = label_table(labeled(frame := benchmark(name, request), []), "label")
    job, featurizer = result._request, result.model.featurizer
    X = featurizer.transform(job.data.table).matrix
    done = replace(result._fit.figures.done, probabilities=np.ones((len(X), 1)))
    truth, causes = pd.factorize(frame.label)[0], []
    for seed in range(21):
        y = np.where(np.random.default_rng(seed).permutation(len(X)) < 15 + 5 * seed, truth, -1)
        rows = np.flatnonzero(y >= 0)
        held_out = HeldOut(rows, rows % 5, y[rows], np.ones((len(rows), 1)), {}, 0)
        request, fit = (
            replace(job, data=replace(job.data, y=y)),
            replace(done, y=y, held_out=held_out),
        )
        causes.append(FairnessCheck(request, fit, featurizer, X)().cause)
    assert np.mean([cause is not None for cause in causes]) < 0.05


@pytest.mark.parametrize(("lift", "is_found"), [(3, True), (0, False)])
def test_a_rare_class_that_only_ranks_high_beats_guessing(lift, is_found):
    labels, rng = (np.arange(300) < 6).astype(int), np.random.default_rng(0)
    rare = np.minimum(0.4, 0.01 * np.exp(rng.normal(size=300) + lift * labels))
    probabilities = np.c_[1 - rare, rare]
    held_out = HeldOut(np.arange(300), np.arange(300) % 5, labels, probabilities, {}, 0)
    assert beats_guessing(held_out) == is_found


@pytest.mark.parametrize(("share", "has_stopped"), [(0.5, True), (0.03, False)])
def test_labels_have_not_stopped_helping_while_a_rare_class_has_few(share, has_stopped):
    rng = np.random.default_rng(0)
    truth = (rng.random(600) < share).astype(int)
    frame = pd.DataFrame({"x": 9 * truth + rng.normal(size=600), "label": truth})
    predictions = label_table(labeled(frame, range(200)), "label").predictions
    predictions["label"] = labeled(frame, range(300)).label
    assert bool(label_table(predictions, "label").summary["no_gain_since"]) == has_stopped


def test_few_rows_are_unfamiliar_where_that_says_nothing(monkeypatch):
    rng = np.random.default_rng(0)
    truth = rng.integers(4, size=1000)
    X = rng.normal(size=(1000, 20)) + 0.5 * np.eye(20)[truth]
    y = np.where(np.arange(1000) < 150, truth, -1)
    assert label_rows(X, y).unfamiliar.sum() < 15
    monkeypatch.setattr(familiarity, "LEAST_CAUGHT", 0)
    assert label_rows(X, y).unfamiliar.sum() > 20


def test_links_alone_show_that_whole_classes_have_no_label():
    rng, truth = np.random.default_rng(0), np.arange(360) // 30
    sources = np.repeat(np.arange(360), 5)
    targets = np.where(
        rng.random(1800) < 0.97,
        30 * truth[sources] + rng.integers(30, size=1800),
        rng.integers(360, size=1800),
    )
    frame = labeled(pd.DataFrame({"id": range(360), "label": truth}), range(90))
    links = pd.DataFrame({"source": sources, "target": targets})
    shuffled = frame.sample(frac=1, random_state=0)
    assert "unfamiliar" in label_table(shuffled, "label", links=links, id="id").summary["unfair"]


def test_a_unit_is_seen_to_change_among_many_zeros(caplog):
    def doses(seed):
        frame = parcels(seed)[["weight", "label"]]
        return frame.assign(weight=frame.weight * (frame.index % 5 == 0))

    result, new = label_table(labeled(doses(0), range(60)), "label"), doses(1)
    result.predict(new.assign(weight=new.weight / 1000))
    assert "'weight', its value other than 0" in caplog.text

import pytest

from jointgraph.errors import InputError
from jointgraph.study.bundle import ROOT, snakemake_arguments
from jointgraph.study.planning import snakemake_internals as internals
from jointgraph.study.planning import source_code
from jointgraph.study.planning.config_files import read_config
from jointgraph.study.planning.exhibits import Exhibits
from jointgraph.study.planning.resources import by_input

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("overlay", "message"),
    [
        ("sedes: [0]", "Unknown key 'sedes'. Did you mean 'seeds'"),
        ("methods: [kallo]", "no 'kallo'. Did you mean 'kalo'"),
        ("classifiers: [LS]", "no 'LS'. Did you mean 'ls'"),
        ("datasets: [sport]", "Did you mean 'sports'"),
        ("unlabeled: [90]", "90 must be a share between 0 and 1"),
        ("unlabeled: [1.0]", "between 0 and 1"),
        ("unlabeled: [.nan]", "between 0 and 1"),
        ("seeds: [1, 1]", "without repeats"),
        ("seeds: []", "one or more seeds"),
        ("points_per_job: 0", "whole number from 1"),
        ("gcn_shortlist: some", "or all"),
        ("study: ../elsewhere", "must be a name"),
        ("study: published", "published results"),
        ("version: 2", "only version"),
        ("data_dir: no/such/folder", "no folder"),
        ("{datasets: [rel], vectors: glove.txt}", "glove.txt, but there is no such file"),
        ("catalog: {methods: {joint: {grdi: {}}}}", "Did you mean 'grid'"),
        (
            "catalog: {methods: {jiont: {grid: {k: [2]}}}}",
            "jiont needs a `function`. Did you mean 'joint'",
        ),
        ("catalog: {methods: {joint: {settings: {margn: 1}}}}", "Did you mean 'margin'"),
        ("catalog: {methods: {joint: {settings: {k: 8}}}}", "'k' in its `grid` and in its"),
        ("catalog: {methods: {joint-1alt: {grid: {k: [8]}}}}", "Change catalog.methods.joint"),
        (
            "catalog: {methods: {knn: {grid: {k: [three]}}}}",
            "k must be a whole number, but is 'thr",
        ),
        ("catalog: {methods: {joint: {settings: {steps: 2.5}}}}", "steps must be a whole number"),
        ("catalog: {methods: {joint: {settings: {scaling: mena}}}}", "must be 'mean' or 'sum'"),
        ("catalog: {classifiers: {ls: {grid: {trade_off: [high]}}}}", "trade_off must be a number"),
        (
            "splits: [per-class-5]",
            "joint has 3 values of k, but the split per-class-5 has no valid",
        ),
        ("datasets: [comp-rec]", "source-half has no validation labels"),
        (
            "{splits: [s], catalog: {splits: {s: "
            "{function: 'jointgraph.data.splits:by_count', settings: {train: 20}}}}}",
            "split s has no validation labels",
        ),
        ("showcase: {dataset: digit}", "Did you mean 'digits'"),
        ("catalog: {methods: {knn: {grid: {k: null}}}}", "needs a value for 'k'"),
        ("{methods: [m], catalog: {methods: {m: {function: 'nowhere:f'}}}}", "no module 'nowhere'"),
    ],
)
def test_a_mistake_gets_a_message_that_names_it(study, overlay, message):
    with pytest.raises(InputError, match=message):
        study(overlay)


def test_a_repeated_key_is_refused_with_its_lines(tmp_path):
    assert all(map(read_config, ROOT.glob("studies/*.yaml")))
    (tmp_path / "mine.yaml").write_text("catalog:\n  methods: {}\n  splits: {}\n  methods: {}\n")
    with pytest.raises(InputError, match="'methods' on line 2 and again on line 4"):
        read_config(tmp_path / "mine.yaml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nseeds: [0, 1\nb: 2", "mine.yaml, line 3 is not valid YAML"),
        ("- 1", "must hold keys"),
    ],
)
def test_a_file_that_is_no_config_is_named(tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_config(tmp_path / "mine.yaml")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_snakemake_gets_a_config_in_utf8_however_it_was_saved(tmp_path, monkeypatch, encoding):
    monkeypatch.chdir(tmp_path)
    text = "# Étude de Zoë: données à 90 %, première série\nseeds: [3]\n"
    (tmp_path / "mine.yaml").write_text(text, encoding=encoding)
    *_, copy, _, cores = snakemake_arguments(["--configfile=mine.yaml", "-c", "2"])
    assert ((tmp_path / copy).read_text(encoding="utf-8"), cores) == (text, "2")


def test_without_snakemakes_internals_the_careful_way_is_taken(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bare = object()
    internals.drop_rate_limiter(bare)
    internals.clear_stale_locks(bare)
    internals.hold_locks(bare)
    assert not any(tmp_path.iterdir())
    assert not internals.runs_jobs_in_this_python(bare)
    assert not internals.is_module(bare)
    assert not internals.uses_conda(bare)
    assert internals.snakefile_folder(bare) is None
    assert (internals.given_config_files(bare), internals.rule_names(bare)) == ([], set())


def test_numbers_are_numbers_however_they_arrive(study):
    plan = study(
        "{seeds: '3', unlabeled: ['5e-1'], catalog: {methods: {kalo: {grid: {beta: [1e-5, '1']}},"
        " joint: {settings: {steps: '5', margin: 1e-1}}}}}"
    )
    assert plan.runs[-1][:4] == ("digits", "raw", "unlabeled-0.5", 3)
    assert plan.method("digits", "kalo")["grid"] == {"beta": [0.00001, 1]}
    assert plan.method("digits", "joint")["settings"] == {"margin": 0.1, "steps": 5, "rounds": 10}


@pytest.mark.parametrize("path", sorted(ROOT.glob("studies/*.yaml")), ids=lambda path: path.stem)
def test_each_bundled_study_is_valid_and_named_after_its_file(study, path):
    assert study(path.read_text()).config["study"] == path.stem


def test_the_paper_study_has_the_papers_cells_and_grid(study):
    plan = study((ROOT / "studies/paper.yaml").read_text())
    assert len(plan.runs) == (16 + 1) * 5
    grid = {"k": [16, 32, 64], "beta": [1e-5, 1e-3, 0.1, 1], "alpha": [0.001, 0.01, 1]}
    assert plan.method("rel", "joint")["grid"] == grid
    assert plan.pictured_run(plan.config["showcase"])[:4] == (
        "rel",
        "word2vec",
        "unlabeled-0.75",
        0,
    )


def test_exhibits_of_rounds_are_left_out_without_label_spreading(study):
    assert list(Exhibits(study("classifiers: [gcn]")).shown["figures"]) == [
        "labeled-share",
        "error-time",
    ]


def test_a_report_shows_only_what_fits_its_study(study):
    def shown(overlay):
        return {name for kind in Exhibits(study(overlay)).shown.values() for name in kind}

    plain = (
        "{datasets: [digits], unlabeled: [0.9], seeds: [0], methods: [given], classifiers: [gcn]}"
    )
    assert shown(plain) == {"summary", "results", "table2b", "metrics", "run-times", "error-time"}
    assert "poster" not in shown("datasets: [digits]")
    assert "poster" not in shown("{datasets: [rel], unlabeled: [0.5]}")
    assert "rounds" not in shown("catalog: {methods: {joint: {settings: {rounds: 1}}}}")
    assert {"poster", "paired", "ranks", "sensitivity", "rounds"} < shown("datasets: [rel, trec]")


def test_a_data_set_brings_its_own_seeds_and_classifier_settings(study):
    own = "{seeds: [7, 8, 9], classifiers: {gcn: {settings: {epochs: 3}}}}"
    plan = study(f"catalog: {{datasets: {{digits: {own}}}}}")
    assert {run.seed for run in plan.runs if run.dataset == "digits"} == {7, 8, 9}
    assert plan.classifiers["digits", "gcn"]["settings"]["epochs"] == 3
    assert "epochs" not in plan.classifiers["synthetic", "gcn"]["settings"]


def test_a_method_that_sees_validation_is_not_stored_and_may_be_a_baseline(
    study, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "peek.py").write_text("def f(X, validation): ...")
    plan = study("{methods: [m], catalog: {methods: {m: {function: 'peek:f', baseline: true}}}}")
    assert not plan.is_stored("digits", "m")
    assert plan.roles()["baselines"] == ["m"]


def test_a_domain_data_set_never_trains_on_its_target(study):
    plan = study((ROOT / "studies/adaptation.yaml").read_text(), "unlabeled: [0.9]")
    assert {run.split for run in plan.runs} == {"source-half"}


def test_a_fingerprint_follows_imports_but_not_comments(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "method.py").write_text("def f():\n    from helper import g\n")

    def after_writing(name, text):
        (tmp_path / name).write_text(text)
        for cached in ("_tree", "_digest", "_imported_files", "fingerprint"):
            getattr(source_code, cached).cache_clear()
        return source_code.fingerprint(tmp_path / "method.py")

    first = after_writing("helper.py", "g = 1\n")
    assert after_writing("helper.py", '"""Words."""\n\ng = 1  # more words\n') == first
    assert after_writing("unrelated.py", "g = 2\n") == first
    assert after_writing("helper.py", "g = 2\n") != first


def test_resources_grow_with_the_input_and_on_retry(tmp_path):
    (tmp_path / "input").write_bytes(bytes(2_000_000))
    memory = by_input(100, per_input_mb=10)["mem_mb"]
    assert [memory(None, [tmp_path / "input"], attempt) for attempt in (1, 2, 3)] == [120, 240, 480]


def test_an_entry_of_ones_own_takes_a_benchmarks_name_whole(study):
    own = "{function: 'jointgraph.data.digits:digits', features: [raw]}"
    plan = study(f"{{datasets: [cora, wine], catalog: {{datasets: {{cora: {own}}}}}}}")
    assert "files" not in plan.datasets["cora"]
    splits = {run.dataset: run.split for run in plan.runs}
    assert splits == {"cora": "unlabeled-0.4", "wine": "train-10-val-20"}


def test_a_classifier_asks_for_a_job_of_its_own_through_the_catalog(study):
    gcn = "jointgraph.classifiers.gcn:gcn"
    poisson = "jointgraph.classifiers.poisson:poisson_learning"
    own = {"wide": {"function": gcn}, "slow": {"function": poisson, "own_job": True}}
    plan = study(f"{{classifiers: [ls, wide, slow], catalog: {{classifiers: {own}}}}}")
    asked = [name for name in ("ls", "wide", "slow") if plan.has_own_job("digits", name)]
    assert asked == ["wide", "slow"]

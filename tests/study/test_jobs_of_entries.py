import json
from types import SimpleNamespace

import pytest

from jointgraph.errors import InputError
from jointgraph.study.planning.config_files import read_config
from jointgraph.study.planning.exhibits import Exhibits
from jointgraph.study.planning.layout import Layout
from jointgraph.study.planning.resources import OwnResources
from jointgraph.study.planning.specs import Specs


def asked(plan, kind, attempt=1, **wildcards):
    own = OwnResources(Layout(plan), {"slurm_partition": "short"})
    resources = own(kind, {"mem_mb": lambda *_: 100})
    w = SimpleNamespace(dataset="digits", **wildcards)
    return {key: amount(w, None, attempt) for key, amount in resources.items()}


def test_an_entry_asks_for_its_own_resources_and_others_keep_the_defaults(study):
    plan = study(
        "catalog: {classifiers: {logreg: {resources: {mem_mb: 900, slurm_partition: big}}}}"
    )
    assert plan.has_own_job("digits", "logreg")
    assert asked(plan, "classifiers", 2, classifier="logreg") == {
        "mem_mb": 1800,
        "slurm_partition": "big",
    }
    assert asked(plan, "classifiers", classifier="gcn") == {
        "mem_mb": 100,
        "slurm_partition": "short",
    }


def test_cuda_reaches_only_jobs_that_ask_for_a_gpu(study, root):
    plan = study("{device: 'cuda:0', datasets: [digits], methods: [grcn], classifiers: [mlp]}")
    assert asked(plan, "classifiers", classifier="mlp")["gpu"] == 1
    assert asked(plan, "methods", method="grcn")["gpu"] == 1
    assert OwnResources(Layout(plan), {}).group("run", "methods") is None

    class Wildcards(dict):
        def __getattr__(self, name):
            return self[name] if name in self else object.__getattribute__(self, name)

    w = Wildcards(dataset="digits", features="raw", split="unlabeled-0.9", seed="0")
    specs = Specs(Layout(plan), root / "workflow/scripts")
    assert "cuda:0" in specs.screen(Wildcards(w, method="grcn", batch="k=5+1more"))
    assert json.loads(specs.score(w))["models"][0]["maker"]["settings"]["device"] == "cpu"


def test_a_data_set_leaves_models_out_by_name(study):
    plan = study("catalog: {datasets: {digits: {without: [gcn, joint]}}}")
    assert {*plan.models_of("digits")} == {
        ("radial", "ls"),
        ("knn", "ls"),
        ("kalo", "ls"),
        ("none", "logreg"),
    }
    assert plan.models_of("synthetic") == plan.models
    assert {"figure1", "figure3", "sensitivity"} & {*Exhibits(plan).shown["figures"]} == {"figure1"}
    with pytest.raises(InputError, match="'gnc' is no method or classifier"):
        study("catalog: {datasets: {digits: {without: [gnc]}}}")
    with pytest.raises(InputError, match="leaves it no model"):
        study("catalog: {datasets: {digits: {without: [ls, gcn, logreg]}}}")


def test_a_listed_figure_is_not_dropped_silently(study, root):
    defaults = read_config(root / "config.yaml")
    assert Exhibits(study("datasets: [digits]")).warnings(defaults) == []
    assert Exhibits(study("figures: [ranks, error-time]")).warnings(defaults) == [
        "Warning: The figure ranks is left out, since it needs two or more data sets."
    ]

"""What the first release's catalog and docs named stays importable, and can be planned."""

import inspect

import pytest

from jointgraph.study.entries import load
from jointgraph.study.planning.catalog import parameters

RELEASED = [
    "jointgraph.classifiers.coral:coral",
    "jointgraph.classifiers.gcn:gcn",
    "jointgraph.classifiers.logistic:logistic_regression",
    "jointgraph.classifiers.poisson:poisson_learning",
    "jointgraph.classifiers.self_training:self_training",
    "jointgraph.classifiers.spreading:label_spreading",
    "jointgraph.data.corpora:newsgroups",
    "jointgraph.data.corpora:trec",
    "jointgraph.data.digits:digits",
    "jointgraph.data.domains:by_domain",
    "jointgraph.data.few_labels:per_class",
    "jointgraph.data.own:fixed_split",
    "jointgraph.data.own:table",
    "jointgraph.data.splits:by_ratio",
    "jointgraph.data.synthetic:two_cluster_pairs",
    "jointgraph.data.topics:shifted_topics",
    "jointgraph.estimator.storage:from_arrays",
    "jointgraph.estimator.storage:to_arrays",
    "jointgraph.features.layers:encode_layers",
    "jointgraph.features.tfidf:tfidf",
    "jointgraph.features.word_vectors:embed_texts",
    "jointgraph.files:read_arrays",
    "jointgraph.files:write_arrays",
    "jointgraph.graphs.knn:knn_graph",
    "jointgraph.graphs.log_degree:learn_graph",
    "jointgraph.graphs.radial:radial_graph",
    "jointgraph.report.accuracy:accuracy",
    "jointgraph.report.curves:by_round",
    "jointgraph.report.curves:error_by_labeled_share",
    "jointgraph.report.dots:every_seed",
    "jointgraph.report.layers:layer_weights",
    "jointgraph.report.points:before_and_after",
    "jointgraph.report.points:graphs_by_round",
    "jointgraph.report.points:input_points",
    "jointgraph.report.points:subgraph",
    "jointgraph.report.poster:beside_poster",
    "jointgraph.report.poster_best:against_best",
    "jointgraph.report.rounds:first_and_last",
    "jointgraph.report.rounds:gain",
    "jointgraph.report.rounds:traces",
    "jointgraph.report.summary:by_split",
    "jointgraph.report.summary:choices",
    "jointgraph.report.summary:summary",
    "jointgraph.study.candidate:own_scores",
    "jointgraph.study.jobs.prepare:raw",
    "jointgraph.study.methods.bridge:bridge",
    "jointgraph.study.methods.end_to_end:end_to_end",
    "jointgraph.study.methods.given:given_graph",
    "jointgraph.study.methods.joint:joint",
    "jointgraph.study.methods.layer_mix:mix",
    "jointgraph.study.methods.layer_mix:mix_linear",
    "jointgraph.study.methods.nca:nca_knn",
    "jointgraph.study.methods.plus:joint_plus",
]


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_function_is_found_with_the_parameters_that_it_has(name):
    found = inspect.signature(load(name)).parameters
    assert parameters({"function": name}).names == set(found)

"""The alternation with an encoder as φ, and its rival."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import pdist
from scipy.special import logsumexp

from jointgraph.arrays import unit_rows
from jointgraph.errors import InputError
from jointgraph.joint.encoder import (
    TEMPERATURE,
    class_pairs,
    contrast,
    cosine_error,
    drawn_edges,
    f3,
)
from jointgraph.methods.joint_encoder import joint_encoder
from jointgraph.methods.setfit import setfit
from jointgraph.study.encoder_methods import labeled_texts

pytestmark = pytest.mark.slow

POINTS = unit_rows(np.random.default_rng(100).normal(size=(6, 4)))


@pytest.fixture(scope="module")
def task(opinions):
    truth = np.arange(len(opinions[0])) % 3
    return opinions[0], np.where(np.arange(len(truth)) < 150, truth, -1), truth


def test_the_cosine_error_weighs_the_pairs_within_classes_and_between_them_alike():
    y = np.array([0, 0, 0, 1, 1, 2])
    cosines, is_same = 1 - pdist(POINTS, "cosine"), pdist(y[:, None]) == 0
    expected = np.mean((1 - cosines[is_same]) ** 2) + np.mean(cosines[~is_same] ** 2)
    assert cosine_error(torch.tensor(POINTS), y).item() == pytest.approx(expected)
    assert cosine_error(torch.ones(3, 1), np.zeros(3)).item() == 0


def test_the_contrast_is_each_rows_log_loss_on_the_others_of_its_class():
    y, logits = np.array([0, 0, 0, 1, 1, 2]), POINTS @ POINTS.T / TEMPERATURE
    partners = [[1, 2], [0, 2], [0, 1], [4], [3]]
    losses = [
        logsumexp(np.delete(logits[row], row)) - logits[row, others].mean()
        for row, others in enumerate(partners)
    ]
    points = torch.tensor(POINTS, requires_grad=True)
    assert contrast(points, y).item() == pytest.approx(np.mean(losses))
    assert torch.autograd.gradcheck(lambda each: contrast(each, y), points)


@pytest.mark.parametrize("count", [1, 6])
def test_rows_without_a_partner_teach_the_contrast_nothing(count):
    points = torch.tensor(POINTS[:count], requires_grad=True)
    contrast(points, np.arange(count)).backward()
    assert not points.grad.any()


def test_f3_is_the_edges_share_of_the_mean_distance():
    lengths = np.sum((POINTS[::2] - POINTS[1::2]) ** 2, axis=1)
    expected = lengths.mean() / pdist(POINTS, "sqeuclidean").mean()
    assert f3(torch.tensor(POINTS)).item() == pytest.approx(expected)


@given(st.lists(st.integers(-1, 4), min_size=1, max_size=30).filter(lambda y: max(y) >= 0))
def test_pairs_share_a_class_and_use_every_label(labels):
    y = np.array(labels)
    pairs = class_pairs(y, len(y), np.random.default_rng(100))
    assert np.array_equal(*y[pairs].T)
    assert np.array_equal(np.unique(pairs), np.flatnonzero(y >= 0))


def test_edges_are_drawn_by_their_weights():
    graph = sparse.csr_array([[0, 3.0, 1], [3, 0, 0], [1, 0, 0]])
    sums = drawn_edges(graph, 4000, np.random.default_rng(100)).sum(axis=1)
    np.testing.assert_allclose(np.bincount(sums, minlength=4) / 4000, [0, 0.75, 0.25, 0], atol=0.02)


def test_the_edges_train_the_second_round_alone_and_not_the_control(task, text_model):
    texts, y, truth = task
    (first, second), (same, control) = (
        joint_encoder(texts, y, 100, model=text_model, alpha=alpha, degree=10, rounds=2)
        for alpha in (5, 0)
    )
    assert np.mean(first.scores.argmax(axis=1) == truth) > 0.8
    np.testing.assert_array_equal(first.embedding, same.embedding)
    ends = drawn_edges(first.graph, 2000, np.random.default_rng(100)).ravel()
    with_edges, without = (f3(torch.tensor(each.embedding[ends])) for each in (second, control))
    assert with_edges < without
    with pytest.raises(InputError, match="a data set of texts"):
        next(joint_encoder(None, y, 100, model=text_model, alpha=1, degree=10, rounds=1))


def test_auto_tuned_predicts_the_texts_that_it_left_out(task, text_model):
    texts, y, truth = task
    unseen = np.arange(len(y)) % 5 == 0
    found = labeled_texts(texts, np.where(unseen, -1, y), unseen, 100, model=text_model, tune=True)
    assert np.mean((found.scores.argmax(axis=1) == truth)[unseen]) > 0.9
    assert "weight: tuned encoder" in found.trace


def test_setfit_runs_on_the_same_labels(task, text_model):
    pytest.importorskip("setfit")
    texts, y, truth = task
    scores = setfit(texts, y, 100, model=text_model, iterations=1).scores
    np.testing.assert_allclose(scores.sum(axis=1), 1, atol=1e-5)
    assert np.mean((scores.argmax(axis=1) == truth)[y < 0]) > 0.45

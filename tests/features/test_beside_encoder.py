import numpy as np
import pandas as pd
from sklearn.kernel_ridge import KernelRidge

from jointgraph import label_table, load
from jointgraph.features import beside_encoder
from jointgraph.features.beside_encoder import factors, ngrams_help


def test_the_losses_are_those_of_refits_without_each_label(monkeypatch):
    monkeypatch.setattr(beside_encoder, "PENALTIES", [0.5])
    rng = np.random.default_rng(100)
    X, y = rng.normal(size=(12, 5)), np.arange(12) % 3
    X -= X.mean(axis=0)
    K, Y = X @ X.T / np.mean(np.sum(X**2, axis=1)) + beside_encoder.INTERCEPT, np.eye(3)[y]
    ridge, losses = KernelRidge(alpha=0.5, kernel="precomputed"), []
    for row, others in enumerate(~np.eye(12, dtype=bool)):
        found = ridge.fit(K[others][:, others], Y[others]).predict(K[[row]][:, others])
        losses.append(np.sum((found - Y[row]) ** 2))
    np.testing.assert_allclose(beside_encoder._losses(X, y), losses)


def test_they_count_only_where_the_labels_in_view_show_a_gain():
    rng, y = np.random.default_rng(100), np.arange(60) % 2
    encoded, noise = rng.normal(size=(2, 60, 8))
    telling = rng.normal(size=(60, 8)) + 2 * y[:, None]
    assert ngrams_help(encoded, telling, y)
    assert not ngrams_help(telling, noise, y)
    X = np.hstack([encoded, telling, noise[:, :1]])
    assert factors(8, 16, X, y).all()
    few = np.where(np.arange(60) < 4, y, -1)
    assert factors(8, 16, X, few).tolist() == [1] * 8 + [0] * 8 + [1]


def test_they_find_the_word_that_the_encoder_blurs_and_are_saved(text_model, opinions, tmp_path):
    texts, cues = opinions
    table = pd.DataFrame({"text": texts[:300], "label": cues[:90] + [None] * 210})
    result = label_table(table, "label", encoder=text_model)
    result.save(tmp_path)
    new = load(tmp_path, encoder=text_model).predict({"text": texts[300:]})
    assert np.mean(new.predicted_label == cues[300:]) > 0.95
    assert result.model.featurizer.columns == ["text"]

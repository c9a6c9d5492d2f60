from collections import Counter

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from jointgraph.errors import InputError
from jointgraph.features import ngrams as module
from jointgraph.features.ngrams import Ngrams, dimensions_for, ngrams

rng = np.random.default_rng(0)
TEXTS = [" ".join(rng.choice(["red", "blue", "box", "late", "invoice"], 6)) for _ in range(100)]


def test_the_counts_are_scikit_learns():
    counts, terms = module._count(TEXTS, pairs=True)
    words = CountVectorizer(ngram_range=(1, 2)).build_analyzer()
    characters = CountVectorizer(analyzer="char_wb", ngram_range=(2, 5)).build_analyzer()
    for text, row in zip(TEXTS, counts.toarray(), strict=True):
        expected = Counter([*words(text), *("#" + gram for gram in characters(text))])
        found = {term: value for term, value in zip(terms, row, strict=True) if value}
        assert found == pytest.approx({term: 1 + np.log(n) for term, n in expected.items()})


def test_a_text_has_the_same_features_in_any_company(monkeypatch):
    fitted = Ngrams.fit(TEXTS, 8)
    together = fitted.transform(TEXTS)
    monkeypatch.setattr(module, "BATCH", 1)
    alone = fitted.transform([TEXTS[7].upper(), "", "?!", "qqq"])
    np.testing.assert_array_equal(alone[0], together[7])
    assert np.linalg.norm(alone, axis=1) == pytest.approx([1, 0, 0, 0], abs=1e-6)


def test_a_misspelt_word_lands_beside_the_right_one():
    typo, right, other = Ngrams.fit(TEXTS, 8).transform(["invoyce", "invoice", "blue"])
    assert typo @ right > 0.9 > 0.5 > typo @ other


@pytest.mark.parametrize("first", [0x0E01, 0x0E99, 0x1780, 0x1000, 0x4E00, 0xAC00])
def test_scripts_without_spaces(first):
    draw = np.random.default_rng(1)
    words = ["".join(chr(first + i) for i in draw.integers(7, size=4)) for _ in range(10)]
    y = np.arange(80) % 2
    X = ngrams(["".join(draw.choice(words[label::2], 15)) for label in y], n_classes=2)
    assert np.array_equal(y[2:], (X[2:] @ X[:2].T).argmax(axis=1))


def test_unseen_texts_have_no_say():
    unseen = np.arange(102) >= 100
    X = ngrams([*TEXTS, "red parcel", "blue parcel"], unseen=unseen)
    np.testing.assert_array_equal(X[:100], ngrams(TEXTS))


def test_the_work_and_the_model_are_bounded(monkeypatch):
    monkeypatch.setattr(module, "MAX_TERMS", 20)
    monkeypatch.setattr(module, "FITTED_CHARACTERS", 1000)
    assert 900 < sum(map(len, module._sample(TEXTS))) <= 1000
    fitted = Ngrams.fit(TEXTS, 8)
    assert fitted.projection.nbytes == 2 * 20 * 8 * 2
    start = "red " * module.READ_CHARACTERS
    np.testing.assert_array_equal(*fitted.transform([start, start + "invoice"]))


def test_dimensions_and_refusals():
    assert [dimensions_for(n) for n in (None, 0, 2, 30, 150)] == [256, 256, 128, 240, 512]
    assert ngrams(["alone"]).shape == (1, 1)
    with pytest.raises(InputError, match="None of the 2 texts holds a word"):
        ngrams(["", "?!"])
    with pytest.raises(InputError, match="dimensions"):
        ngrams(TEXTS, dimensions=0)

import numpy as np
import pytest

from jointgraph.features import cache


@pytest.fixture
def embedded(tmp_path, monkeypatch):
    """Return what had to be computed for some words."""
    monkeypatch.setenv("JOINTGRAPH_EMBEDDINGS", str(tmp_path))

    def embedded(words, model="model"):
        computed = []

        def embed(places):
            computed.extend(words[place] for place in places)
            return [np.array([ord(words[place]), len(model)]) for place in places]

        found = cache.cached_embeddings(model, [word.encode() for word in words], embed)
        np.testing.assert_array_equal(found, [[ord(word), len(model)] for word in words])
        return "".join(computed)

    return embedded


def test_a_content_is_embedded_once_for_each_model(embedded):
    assert [embedded("aba"), embedded("cba"), embedded("ab", "other")] == ["ab", "c", "ab"]


def test_the_oldest_make_room(embedded, monkeypatch):
    monkeypatch.setattr(cache, "MOST_ROWS", 3)
    assert [embedded("abcd"), embedded("dcba")] == ["abcd", "a"]


@pytest.mark.parametrize("fault", ["off", "damaged", "a file"])
def test_without_a_cache_only_time_is_lost(embedded, tmp_path, monkeypatch, fault):
    (file := tmp_path / "embeddings-1.sqlite").write_text("no database" * 20)
    monkeypatch.setenv(
        "JOINTGRAPH_EMBEDDINGS", str({"off": "", "damaged": tmp_path}.get(fault, file))
    )
    assert [embedded("ab"), embedded("ab")] == ["ab", "ab"]

import sqlite3
from functools import partial

import numpy as np
import pytest

from jointgraph.features import cache, text


@pytest.fixture
def embedded(tmp_path, monkeypatch):
    """Return what had to be computed for some words."""
    monkeypatch.setenv("JOINTGRAPH_EMBEDDINGS", str(tmp_path))

    def embedded(words, model="model"):
        computed = []

        def embed(places):
            computed.extend(words[place] for place in places)
            return [np.array([ord(words[place]), len(model)]) for place in places]

        found = cache.cached_embeddings("words", model, [word.encode() for word in words], embed)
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


@pytest.mark.parametrize(
    "damage", ["x'00'", "substr(embedding, 1, 8)", "zeroblob(12)", "'text'", "NULL"]
)
def test_a_damaged_entry_is_computed_again_and_mended(embedded, tmp_path, damage):
    embedded("ab")
    with sqlite3.connect(tmp_path / "embeddings-1.sqlite") as database:
        database.execute(f"UPDATE embeddings SET embedding = {damage} WHERE rowid = 1")
    database.close()
    assert [embedded("ab"), embedded("ab")] == ["a", ""]


def test_an_interrupted_run_keeps_its_texts_until_their_preparation_changes(embedded, monkeypatch):
    seen = []

    def encode(texts, *_, **__):
        if len(seen) == 4 and "zz" not in seen:
            seen.append("zz")
            raise KeyboardInterrupt
        seen.extend(texts)
        return np.ones((len(texts), 2))

    monkeypatch.setattr(text, "sentence_embeddings", encode)
    monkeypatch.setattr(text, "located", lambda *_: (None, "state"))
    monkeypatch.setattr(text, "BATCH", 2)
    run = partial(text._encoded, [*"abcde"], "model", None, None, True)
    with pytest.raises(KeyboardInterrupt):
        run()
    run()
    assert seen[:6] == [*"abcd", "zz", "e"]
    monkeypatch.setattr(cache, "digest", lambda _: "another source")
    monkeypatch.setattr(text, "fingerprint", cache.fingerprint.__wrapped__)
    run()
    assert seen[7:12] == [*"abcde"]

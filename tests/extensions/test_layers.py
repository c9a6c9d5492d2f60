"""Transformer features, on a tiny encoder with random weights that needs no download."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from jointgraph.errors import InputError
from jointgraph.features.encoders import sentence_embeddings
from jointgraph.features.layers import encode_layers
from jointgraph.features.text import Encoder
from jointgraph.threads import limit_threads

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "graphs", "learn", "from", "few", "labels"]
TEXTS = ["graphs learn from few labels", "labels", "", "few labels", "labels", "Größe 図", "learn"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    transformers = pytest.importorskip("transformers")
    folder = tmp_path_factory.mktemp("encoder")
    transformers.set_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(WORDS),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=32,
        initializer_range=0.3,
    )
    transformers.BertModel(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(WORDS))
    transformers.AutoTokenizer.from_pretrained(folder).save_pretrained(folder)
    return str(folder)


def test_last_layer_is_the_sentence_embedding(model):
    library = pytest.importorskip("sentence_transformers")
    layers = encode_layers(TEXTS, model, max_tokens=32, precision="float32")
    assert layers.shape == (len(TEXTS), 3, 16)
    np.testing.assert_allclose(np.linalg.norm(layers, axis=2), 1, rtol=1e-5)
    expected = library.SentenceTransformer(model).encode(TEXTS, normalize_embeddings=True)
    np.testing.assert_allclose(layers[:, -1], expected, atol=1e-5)


def test_a_table_s_long_texts_are_read_in_pieces(model):
    pytest.importorskip("sentence_transformers")
    halves = ["graphs learn " * 10 + "few", "labels from " * 10 + "few few"]
    encoder, (whole, *parts) = Encoder.fit([" ".join(halves), *halves], model, None, None)
    np.testing.assert_allclose(whole, sum(parts) / np.linalg.norm(sum(parts)), atol=1e-5)
    as_released = replace(encoder, in_pieces=False).transform([" ".join(halves)])
    assert not np.allclose(as_released, whole, atol=1e-3)


def test_long_texts_are_cut(model):
    whole, start, other = encode_layers(
        [TEXTS[0], "graphs learn", "graphs few"], model, 4, "cpu", "float32"
    )
    np.testing.assert_allclose(whole, start, atol=1e-6)
    assert not np.allclose(whole, other, atol=1e-2)


def test_bfloat16_is_close_to_float32(model):
    low, high = (encode_layers(TEXTS, model, 32, precision=p) for p in ("bfloat16", "float32"))
    assert low.dtype == np.float32
    assert np.sum(low * high, axis=2).min() > 0.999


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"max_tokens": 33}, "from 3 to 32"),
        ({"max_tokens": 2}, "from 3 to 32"),
        ({"precision": "half"}, "not 'half'"),
        ({"texts": []}, "no texts"),
        ({"device": "abacus"}, "abacus"),
    ],
)
def test_bad_settings_are_named(model, changes, message):
    with pytest.raises(InputError, match=message):
        encode_layers(**{"texts": TEXTS, "model": model, "max_tokens": 32, **changes})


def test_a_folder_without_a_model_is_named(model, tmp_path):
    with pytest.raises(InputError, match="Cannot load the encoder"):
        encode_layers(TEXTS, str(tmp_path))


def test_a_prompt_goes_before_each_text(model):
    expected = sentence_embeddings(["graphs few labels"], model)
    np.testing.assert_allclose(
        encode_layers(["few labels"], model, 32, precision="float32", prompt="graphs ")[:, -1],
        expected,
        atol=1e-5,
    )
    fitted, _ = Encoder.fit(TEXTS, model, prompt="graphs ", revision=None)
    np.testing.assert_allclose(fitted.transform(["few labels"]), expected, atol=1e-5)


def test_an_encoder_stored_in_bfloat16_recognises_itself(model, tmp_path):
    from transformers import AutoModel, AutoTokenizer

    AutoModel.from_pretrained(model, dtype="bfloat16").save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(model).save_pretrained(tmp_path)
    fitted, features = Encoder.fit(TEXTS, str(tmp_path), None, None)
    fitted = replace(fitted, probe=0.996 * fitted.probe)  # version 0.1 normalised in bfloat16
    np.testing.assert_array_equal(fitted.transform(TEXTS), features)


def test_a_model_from_the_hub_stays_at_its_commit(model, tmp_path, monkeypatch):
    def download(name, revision, **_):
        asked.append((name, revision))
        return tmp_path / "c0ffee"

    asked = []
    (tmp_path / "c0ffee").symlink_to(model)
    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    fitted, _ = Encoder.fit(TEXTS, "tiny", prompt=None, revision="v1")
    fitted.transform(TEXTS)
    assert asked[0] == ("sentence-transformers/tiny", "v1")
    assert asked[-1] == ("sentence-transformers/tiny", "c0ffee")
    with pytest.raises(InputError, match="no revisions"):
        Encoder.fit(TEXTS, model, prompt=None, revision="v1")


def test_a_text_is_encoded_once_until_the_model_or_prompt_changes(model, monkeypatch):
    pytest.importorskip("sentence_transformers")
    encoder, features = Encoder.fit(TEXTS, model, None, None)
    assert not np.allclose(Encoder.fit(TEXTS, model, "learn ", None)[1], features)
    monkeypatch.setattr("jointgraph.features.text.sentence_embeddings", None)
    np.testing.assert_array_equal(encoder.transform(TEXTS[::-1]), features[::-1])
    Path(model, "config.json").touch()
    with pytest.raises(TypeError, match="not callable"):
        encoder.transform(TEXTS)


@pytest.mark.parametrize("threads", [1, 2])
def test_sentence_embeddings_are_the_librarys(model, monkeypatch, threads):
    library = pytest.importorskip("sentence_transformers")
    monkeypatch.setattr("jointgraph.features.inference.CPU_TOKENS", 16)
    rng = np.random.default_rng(100)
    texts = [" ".join(rng.choice(WORDS[5:], rng.integers(1, 40))) for _ in range(80)]
    with limit_threads(threads):
        found = sentence_embeddings(texts, model)
    expected = library.SentenceTransformer(model).encode(texts, normalize_embeddings=True)
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_an_encoder_that_only_looks_up_words(tmp_path):
    library = pytest.importorskip("sentence_transformers")
    from sentence_transformers.sentence_transformer.modules import Pooling, WordEmbeddings
    from sentence_transformers.sentence_transformer.modules.tokenizer import WhitespaceTokenizer

    vectors = np.random.default_rng(100).normal(size=(len(WORDS), 4)).astype(np.float32)
    words = WordEmbeddings(WhitespaceTokenizer(WORDS), vectors)
    encoder = library.SentenceTransformer(modules=[words, Pooling(4)])
    encoder.save(str(tmp_path), create_model_card=False)
    texts = ["few labels", "graphs"]
    expected = encoder.encode(texts, normalize_embeddings=True)
    np.testing.assert_allclose(sentence_embeddings(texts, str(tmp_path)), expected, atol=1e-6)


def test_a_text_of_no_tokens_is_zeros(model, tmp_path):
    pytest.importorskip("sentence_transformers")
    from transformers import AutoModel, AutoTokenizer, PreTrainedTokenizerFast

    AutoModel.from_pretrained(model).save_pretrained(tmp_path)
    plain = AutoTokenizer.from_pretrained(model).backend_tokenizer
    plain.post_processor = None
    PreTrainedTokenizerFast(tokenizer_object=plain, pad_token="[PAD]").save_pretrained(tmp_path)
    found = sentence_embeddings(["", " ", "few labels"], str(tmp_path))
    assert np.linalg.norm(found, axis=1) == pytest.approx([0, 0, 1])

"""Transformer features, on a tiny encoder with random weights that needs no download."""

import numpy as np
import pytest

from jointgraph.errors import InputError
from jointgraph.features.layers import encode_layers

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
    transformers.BertTokenizer({word: i for i, word in enumerate(WORDS)}).save_pretrained(folder)
    return str(folder)


def test_last_layer_is_the_sentence_embedding(model):
    library = pytest.importorskip("sentence_transformers")
    layers = encode_layers(TEXTS, model, max_tokens=32, precision="float32")
    assert layers.shape == (len(TEXTS), 3, 16)
    np.testing.assert_allclose(np.linalg.norm(layers, axis=2), 1, rtol=1e-5)
    expected = library.SentenceTransformer(model).encode(TEXTS, normalize_embeddings=True)
    np.testing.assert_allclose(layers[:, -1], expected, atol=1e-5)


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
        ({"device": "abacus"}, "'abacus'"),
    ],
)
def test_bad_settings_are_named(model, changes, message):
    with pytest.raises(InputError, match=message):
        encode_layers(**{"texts": TEXTS, "model": model, "max_tokens": 32, **changes})


def test_a_folder_without_a_model_is_named(model, tmp_path):
    with pytest.raises(InputError, match="Cannot load the encoder"):
        encode_layers(TEXTS, str(tmp_path))

import gzip
import logging
import zipfile

import numpy as np
import pytest
from gensim.models import KeyedVectors

from jointgraph.errors import InputError
from jointgraph.features.vector_files import read_vectors
from jointgraph.features.word_vectors import embed_texts, tokenize

WORDS = ["the", "Apple", "apple", "don't", "42", "café", "at", *(f"w{i}" for i in range(1200))]
FORMATS = {
    "text": {},
    "binary": {"binary": True},
    "glove": {"write_header": False},
}


@pytest.fixture(scope="module")
def vectors():
    keyed = KeyedVectors(300)
    keyed.add_vectors(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 300)))
    return keyed


@pytest.fixture(scope="module")
def saved(vectors, tmp_path_factory):
    folder = tmp_path_factory.mktemp("vectors")
    for name, options in FORMATS.items():
        vectors.save_word2vec_format(folder / name, **options)
    return folder


def pack(content, packing, folder):
    path = folder / f"vectors.{packing}"
    if packing == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("README", "About these vectors")
            archive.writestr("inner/vectors.txt", content)
    else:
        path.write_bytes(gzip.compress(content, 1) if packing == "gz" else content)
    return path


@pytest.mark.parametrize("packing", ["plain", "gz", "zip"])
@pytest.mark.parametrize("kind", FORMATS)
def test_reads_what_gensim_reads(saved, tmp_path, kind, packing):
    expected = KeyedVectors.load_word2vec_format(
        saved / kind, binary=kind == "binary", no_header=kind == "glove"
    )
    path = pack((saved / kind).read_bytes(), packing, tmp_path)
    words, weights = read_vectors(path, {"the", "café", "w900", "w1199", "absent"})
    assert words == ["the", "café", "w900", "w1199"]
    np.testing.assert_array_equal(weights, expected[words])


def test_binary_with_a_newline_after_each_vector(vectors, tmp_path):
    entries = (word.encode() + b" " + vectors[word].tobytes() + b"\n" for word in WORDS)
    path = pack(b"%d 300\n" % len(WORDS) + b"".join(entries), "gz", tmp_path)
    np.testing.assert_array_equal(read_vectors(path, WORDS)[1], vectors[WORDS])


def test_text_as_windows_saves_it_and_glove_phrases(tmp_path):
    content = b"\xef\xbb\xbfa 1 2 \r\n\r\nat name@host 9 9\r\nat\t3\t4\r\na 7 7"
    words, weights = read_vectors(pack(content, "txt", tmp_path), {"a", "at"})
    assert (words, weights.tolist()) == (["a", "at"], [[1, 2], [3, 4]])


def test_mean_looks_up_as_written_then_in_lower_case(vectors, saved, caplog):
    with caplog.at_level(logging.INFO):
        means = embed_texts(["The Apple, zzz: don’t 42!", "", "zzz"], saved / "binary")
    expected = vectors.get_mean_vector(["the", "Apple", "don't", "42"], pre_normalize=False)
    np.testing.assert_allclose(means[0], expected, atol=1e-6)
    assert not means[1:].any()
    assert "66.7% of 6 tokens; 2 of 3 texts have no known word" in caplog.text


def test_tokens():
    assert tokenize("It's 3.5x_café") == ["It's", "3", "5", "x", "café"]


def test_vectors_of_another_language(saved):
    with pytest.raises(InputError, match="no word of the 1 texts"):
        embed_texts(["привет"], saved / "binary")


@pytest.mark.parametrize("packing", ["plain", "gz", "zip"])
@pytest.mark.parametrize("kind", FORMATS)
def test_cut_off_file(saved, tmp_path, kind, packing):
    path = pack((saved / kind).read_bytes(), packing, tmp_path)
    path.write_bytes(path.read_bytes()[:500_000])
    with pytest.raises(InputError, match=rf"vectors\.{packing}.*cut off"):
        read_vectors(path, {"the"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\n\n", "empty"),
        (b"5 300\n", "cut off"),
        (b"\n<!DOCTYPE html>\n<html>404</html>", "HTML"),
        (b"\x80\x04\x95", "pickle"),
        (b"2 2\rthe 1 2\rb 3 4\r", "lines end in CR"),
        (b"id,text\n1,hello\n", "neither word2vec nor GloVe"),
        (b"2 2\nthe 1 x\nb 1 2\n", "line 2 is damaged"),
        (b"the nan 1\n", "NaN"),
    ],
)
def test_not_vectors(tmp_path, content, cause):
    with pytest.raises(InputError, match=rf"vectors\.txt: .*{cause}"):
        read_vectors(pack(content, "txt", tmp_path), {"the"})


def test_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"gone\.bin: no such file"):
        read_vectors(tmp_path / "gone.bin", {"the"})


def test_archive_of_several_sets_asks_for_one(tmp_path):
    path = tmp_path / "glove.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("glove.2d.txt", "a 1 2\n")
        archive.writestr("glove.3d.txt", "a 1 2 3\n")
    with pytest.raises(InputError, match=r"adding /glove\.2d\.txt"):
        read_vectors(path, {"a"})
    assert read_vectors(path / "glove.3d.txt", {"a"})[1].tolist() == [[1, 2, 3]]


def test_the_googlenews_sample(shared_data):
    king, queen, potato = embed_texts(
        ["king", "queen", "potato"], shared_data / "word2vec_sample.zip"
    )
    assert king @ queen == pytest.approx(0.651, abs=1e-3)
    assert king @ potato < 0.2


def test_accents_and_vowel_signs_stay_in_their_words():
    assert tokenize("cafe\u0301 nai\u0308ve हिन्दी भाषा") == ["café", "naïve", "हिन्दी", "भाषा"]


@pytest.mark.parametrize("header", [b"", b"4 2\n"])
def test_entries_with_spaces_disturb_no_other_word(tmp_path, header):
    content = header + b"thank you 9 9\ninvoice 2024 8 8\ninvoice 1 2\nthank 3 4\n"
    words, weights = read_vectors(pack(content, "txt", tmp_path), {"thank", "invoice", "you"})
    assert (words, weights.tolist()) == (["invoice", "thank"], [[1, 2], [3, 4]])


def test_unspaced_text_needs_segmenting(tmp_path, caplog):
    path = pack("包裹 1 2\n发票 3 4\n42 5 6\n".encode(), "txt", tmp_path)
    with pytest.raises(InputError, match="needs segmenting"):
        embed_texts(["我的包裹还没有到", "发票金额不对"], path)
    caplog.clear()
    assert embed_texts(["我的 包裹 还 没有 到"], path).tolist() == [[1, 2]]
    assert "needs segmenting" not in caplog.text
    embed_texts(["我的包裹42还没有到"], path)
    assert "needs segmenting" in caplog.text

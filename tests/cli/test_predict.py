"""Saved models, with each kind of text feature."""

import json
import subprocess
import sys
from importlib import import_module

import numpy as np
import pytest

from jointgraph.files import read_arrays, write_arrays
from jointgraph.labeling import model

pytestmark = pytest.mark.slow

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def assert_repeats(again, first):
    """On the rows that `label` predicted, `predict` says the same."""
    pairs = zip(again.rows, first.rows, strict=True)
    for new, old in ((new, old) for new, old in pairs if not old["label"] and not old["flag"]):
        assert new["predicted_label"] == old["predicted_label"]
        assert float(new["confidence"]) == pytest.approx(float(old["confidence"]), abs=2e-3)


def test_a_saved_model_repeats_its_predictions(label, command, save, tickets):
    rows = [row | {"size": len(row["text"])} for row in tickets]
    first = label(rows)
    new = [{name.upper(): row[name] for name in ("size", "text", "channel")} for row in rows]
    assert_repeats(command("predict", first.out, save(new, "new.csv")), first)


def test_new_files_and_damaged_models(label, command, save, tickets, tmp_path):
    out = label(tickets).out
    new = save({"text": ["my parcel went to the wrong address", ""], "channel": ["fax", "chat"]})
    run = command("predict", out, new)
    assert run.column("predicted_label")[0] == "delivery"
    assert run.column("flag") == ["", "empty text"]

    def error(*arguments, **options):
        run = command("predict", *arguments, **options)
        assert run.code == 2
        return run.printed

    assert "would overwrite the input" in error(out, new, out=new)
    assert "would overwrite the input" in error(out, new, out=out / "predictions.csv")
    assert "no column 'channel'" in error(out, save({"text": ["a"]}, "less.csv"))
    assert "not made with --encoder" in error(out, new, "--encoder", "x")
    assert "Give the --out folder" in error(tmp_path, new)

    arrays = read_arrays(out / "model.npz")
    manifest = json.loads(arrays["manifest"].tobytes()) | {"format": 99, "written_by": "9.0"}
    arrays["manifest"] = np.frombuffer(json.dumps(manifest).encode(), np.uint8)
    write_arrays(out / "model.npz", arrays)
    assert "Upgrade to 9.0" in error(out, new)
    for content in (b"", (out / "model.npz").read_bytes()[:5000]):
        (out / "model.npz").write_bytes(content)
        assert "model.npz is cut off, damaged" in error(out, new)


def test_rows_unlike_the_fitted_ones_are_flagged_and_come_first(label, command, save, tickets):
    texts = ["My parcel is stuck at the depot.", "recipe for the parcel cake with lemon icing"]
    run = command("predict", label(tickets).out, save({"text": texts, "channel": ["chat"] * 2}))
    assert run.column("flag") == ["", "unfamiliar"]
    assert run.column("review_priority") == ["2", "1"]
    assert float(run.column("confidence")[1]) <= (1 + 1 / 4) / 2


def test_word_vectors(label, command, save, tickets, tmp_path):
    words = sorted({word.strip(".,?").lower() for row in tickets for word in row["text"].split()})
    vectors = tmp_path / "glove.txt"
    rows = np.random.default_rng(0).normal(size=(len(words), 20)).astype(str)
    vectors.write_text("".join(f"{w} {' '.join(r)}\n" for w, r in zip(words, rows, strict=True)))
    first = label(tickets, "--vectors", vectors)
    assert "glove.txt covers" in first.printed

    moved = vectors.rename(tmp_path / "moved.txt")
    assert "with --vectors" in command("predict", first.out, save(tickets)).printed
    assert_repeats(command("predict", first.out, save(tickets), "--vectors", moved), first)
    vectors.write_text("<html>Not found</html>")
    assert "glove.txt: it is an HTML page" in label(tickets, "--vectors", vectors).printed


def test_the_encoder_is_an_optional_extra(label, tickets, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    assert "pip install 'jointgraph[encoder]'" in label(tickets, "--encoder", ENCODER).printed


def test_encoder(label, command, save, tickets, tmp_path):
    library = pytest.importorskip("sentence_transformers", reason="needs the encoder extra")
    try:
        library.SentenceTransformer(ENCODER)
    except OSError:
        pytest.skip(f"{ENCODER} cannot be downloaded")
    out = label([row for row in tickets if row["label"]], "--encoder", ENCODER).out
    # None of these words is in the table.
    new = save(
        {"text": ["overcharged subscription", "postman lost goods"], "channel": ["chat"] * 2}
    )
    assert command("predict", out, new).column("predicted_label") == ["billing", "delivery"]
    assert "Cannot load the encoder" in command("predict", out, new, "--encoder", tmp_path).printed


@pytest.mark.parametrize("pickled", [".", "2_Dense"])
def test_an_encoder_with_pickled_weights_is_refused(label, tickets, tmp_path, pickled):
    library = pytest.importorskip("sentence_transformers", reason="needs the encoder extra")
    import torch
    from safetensors.torch import load_file
    from transformers import BertConfig, BertModel

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "parcel", "invoice"]
    sizes = {"hidden_size": 4, "num_hidden_layers": 1, "num_attention_heads": 1}
    BertModel(BertConfig(vocab_size=len(words), **sizes)).save_pretrained(tmp_path / "bert")
    (tmp_path / "bert/vocab.txt").write_text("\n".join(words))
    encoder, folder = library.SentenceTransformer(str(tmp_path / "bert")), tmp_path / "encoder"
    encoder.append(import_module("sentence_transformers.models").Dense(4, 3)).save(str(folder))
    assert label(tickets[:20], "--encoder", folder).code == 0

    weights, load = folder / pickled / "model.safetensors", torch.load
    torch.save(load_file(weights), weights.with_name("pytorch_model.bin"))
    weights.unlink()
    run = label(tickets[:20], "--encoder", folder)
    assert run.code == 2
    assert "pickled weights are never read" in run.printed
    assert torch.load is load


@pytest.mark.parametrize("options", [[], ["--accept", "0.6", "--probabilities"]])
def test_a_file_in_parts_gives_what_it_gives_whole(command, root, monkeypatch, options):
    file = root / "examples" / "tickets.csv"
    folder = command("label", file, "--label", "label").out
    whole = command("predict", folder, file, *options)
    monkeypatch.setattr(model, "PART_ROWS", 70)
    parts = command("predict", folder, file, *options)
    assert "rows so far" in parts.printed
    assert parts.rows == whole.rows
    assert next(line for line in whole.printed.splitlines() if "Expect" in line) in parts.printed


def test_one_row_needs_none_of_the_slow_imports(label, save, tickets, tmp_path):
    rows = [row | {"size": len(row["text"])} for row in tickets]
    arguments = "predict", label(rows).out, save(rows[:1], "one.csv"), "--out", tmp_path / "p.csv"
    command = [sys.executable, "-X", "importtime", "-m", "jointgraph", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "numpy" in imports
    assert not {"sklearn", "pandas", "scipy.stats", "torch"} & {*imports}


def test_one_cell_of_a_long_file_settles_the_decimal_mark(label, command, save):
    sizes = np.random.default_rng(0).integers(1, 3000, 6001).tolist()
    rows = [{"size": f"{size:,}", "label": "large" if size > 1500 else "small"} for size in sizes]
    rows[-1]["size"] = "1,002,003"
    first = label([*rows[:200], rows[-1]])
    run = command("predict", first.out, save([{"size": row["size"]} for row in rows], "new.csv"))
    assert "unlike" not in run.printed
    right = np.equal(run.column("predicted_label"), [row["label"] for row in rows])
    assert right.mean() > 0.9

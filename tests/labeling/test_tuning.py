"""`--tune`, on a tiny encoder whose embedding hides the one word that tells the class."""

import copy
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from jointgraph import label_table, load
from jointgraph.cli.main import main
from jointgraph.errors import InputError
from jointgraph.features import beside_encoder
from jointgraph.files import digest, read_json
from jointgraph.joint import encoder
from jointgraph.labeling.fitting import fit_round
from jointgraph.labeling.output import picture
from jointgraph.labeling.reading.opening import read_request
from jointgraph.labeling.reading.options import Options
from jointgraph.labeling.round.labeling_round import BY_TUNED
from jointgraph.labeling.tuning.training import Training
from jointgraph.labeling.tuning.tuned import TunedEncoder, digests, key_in

pytestmark = pytest.mark.slow

LABELS, ROWS = 150, 300


@pytest.fixture(autouse=True, scope="module")
def tiny():
    """N-grams would see the word, and leave the encoder nothing to gain."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(beside_encoder, "ngrams_help", lambda *_: False)
        patch.setattr(encoder, "FEWEST_STEPS", 60)  # random weights have further to go
        patch.setattr(picture, "MAX_NODES", 25)
        yield


@pytest.fixture(scope="module")
def table(opinions):
    texts, cues = opinions
    return pd.DataFrame({"text": texts[:ROWS], "label": cues[:LABELS] + [None] * (ROWS - LABELS)})


@pytest.fixture(scope="module")
def result(table, text_model):
    return label_table(table, "label", encoder=text_model, tune=True)


@pytest.fixture
def trainings(monkeypatch):
    """Each training's arguments. The one whose number is `stop` is interrupted."""

    class Trainings(list):
        stop = None

    def trained(*arguments):
        seen.append(arguments)
        if len(seen) == seen.stop:
            raise KeyboardInterrupt
        return original(*arguments)

    seen, original = Trainings(), Training._trained
    monkeypatch.setattr(Training, "_trained", trained)
    return seen


def accuracy(frame, truth):
    return np.mean(frame.predicted_label.to_numpy() == truth)


def test_it_learns_what_the_frozen_encoder_hides(result, table, text_model, opinions):
    texts, cues = opinions
    frozen = label_table(table, "label", encoder=text_model)
    before, after = (accuracy(r.predictions[LABELS:], cues[LABELS:ROWS]) for r in (frozen, result))
    assert after > before + 0.07
    assert result.interval[0] <= after <= result.interval[1]
    assert accuracy(result.predict({"text": texts[ROWS:]}), cues[ROWS:]) > 0.9
    assert result.summary["held_out"]["experts"][0]["name"] == BY_TUNED


@pytest.mark.parametrize(("labels", "is_advised"), [(15, False), (45, True)])
def test_tuning_is_advised_once_there_are_labels_enough(table, text_model, labels, is_advised):
    found = label_table(table.assign(label=table.label[:labels]), "label", encoder=text_model)
    assert any("try --tune" in each for each in found.summary["warnings"]) == is_advised


def test_a_fold_is_graded_the_same_whatever_its_own_labels(table, text_model, trainings, tmp_path):
    label_table(table, "label", encoder=text_model, tune=True)
    training = trainings[0][0]
    changed = replace(training, y=np.where(training.folds == 1, (training.y + 1) % 3, training.y))
    one, other = (TunedEncoder.open(each.run(tmp_path)) for each in (training, changed))
    is_held = training.folds[training.folds >= 0] == 1
    np.testing.assert_array_equal(one.held_out[is_held], other.held_out[is_held])
    assert np.abs(one.held_out - other.held_out)[~is_held].max() > 1


def test_labels_learned_by_heart_earn_no_accuracy(table, text_model):
    noise = np.random.default_rng(100).choice([*"ab"], 60).tolist()
    found = label_table(
        table.assign(label=pd.Series(noise)), "label", encoder=text_model, tune=True
    )
    by_heart = found.model.tuned(found._request.data.table)[:60].argmax(axis=1)
    assert np.mean(np.array(found.model.classes)[by_heart] == noise) > 0.8
    assert found.summary["held_out"]["accuracy"] < 0.7


def test_groups_and_equal_texts_are_held_out_together(table, text_model, trainings):
    grouped = table.assign(author=np.arange(ROWS) // 5, size=np.arange(ROWS) % 7 / 3)
    grouped.loc[[0, 1, 50, 100], "text"] = "good bad"
    found = label_table(grouped, "label", encoder=text_model, tune=True, group="author")
    training, tuned = trainings[0][0], found.model.tuned
    folds = grouped.text[:LABELS].map(dict(zip(training.texts, training.folds, strict=True)))
    assert (folds.drop([0, 1, 50, 100]).groupby(grouped.author).nunique() == 1).all()
    assert training.y[training.texts.index("good bad")] == -1
    assert not tuned.held_out[tuned.trained == digests(["good bad"])].any()

    data, groups = found._request.data, found._request.groups.copy()
    y, groups[200] = data.y.copy(), groups[10]
    y[[200, 250]] = 0
    assert tuned.unseen(data.table, y, groups)[[200, 250]].any(axis=1).tolist() == [False, True]


def test_the_order_of_the_rows_changes_nothing(result, table, text_model):
    other = label_table(table[::-1], "label", encoder=text_model, tune=True).predictions[::-1]
    np.testing.assert_allclose(other.confidence, result.predictions.confidence, atol=1e-4)


def test_the_folder_keeps_it_for_predict_and_other_tools(result, text_model, opinions, tmp_path):
    from sentence_transformers import SentenceTransformer

    result.save(tmp_path / "first")
    folder, new = (
        (tmp_path / "first").rename(tmp_path / "moved"),
        {"text": [*opinions[0][ROWS:], ""]},
    )
    pd.testing.assert_frame_equal(load(folder).predict(new), result.predict(new))
    assert (folder / "encoder/model.safetensors").stat().st_mode == (
        folder / "model.npz"
    ).stat().st_mode
    again = copy.deepcopy(label_table(folder).model)
    tuned, texts = result.model.tuned, sorted(opinions[0][:ROWS])
    ours, frozen = (
        SentenceTransformer(str(each)).encode(texts, normalize_embeddings=True)
        for each in (folder / "encoder", text_model)
    )
    np.testing.assert_allclose(ours, tuned.embedding, atol=1e-5)
    assert np.abs(frozen - ours).max() > 0.1

    shutil.rmtree(folder / "encoder")
    with pytest.raises(InputError, match="Copy the whole folder"):
        load(folder)
    pd.testing.assert_frame_equal(again.predict(new), result.predict(new))


def test_only_new_labels_train_it_again_and_ctrl_c_loses_no_fold(result, trainings, tmp_path):
    def files():
        return {path: digest(path) for path in tmp_path.glob("[!.]*.*") if path.suffix != ".sqlite"}

    result.save(tmp_path)
    assert main(["label", str(tmp_path), "--accept", "0.9"]) == 0
    assert not trainings
    model, rows = load(tmp_path), pd.read_csv(tmp_path / "predictions.csv")
    rows.loc[200, "label"] = "good"
    rows.to_csv(tmp_path / "predictions.csv", index=False)
    before, trainings.stop = files(), 3
    assert main(["label", str(tmp_path)]) == 130
    assert files() == before
    assert load(tmp_path).tuned.key == model.tuned.key

    assert main(["label", str(tmp_path)]) == 0
    assert len(trainings) == 3 + 2
    assert read_json(tmp_path / "summary.json")["labels"] == LABELS + 1
    assert not (tmp_path / ".encoder-training").exists()
    assert load(tmp_path).tuned.key != model.tuned.key
    with pytest.raises(InputError, match="Load the model again"):
        model.predict({"text": "good word1"})

    assert main(["label", str(tmp_path), "--no-tune"]) == 0
    assert load(tmp_path).tuned is None


def test_it_is_refused_where_it_would_leak_or_overwrite(result, table, text_model, tmp_path):
    with pytest.raises(InputError, match="Name one"):
        label_table(table, "label", tune=True)
    with pytest.raises(InputError, match="was tuned on 150 of these labeled rows"):
        label_table(table, "label", encoder=result.model.tuned.folder)
    with pytest.raises(InputError, match="was tuned on 150 of these labeled rows"):
        label_table(
            table.assign(more=table.text[::-1].tolist()), "label", encoder=result.model.tuned.folder
        )
    result.model.tuned.copy(inside := tmp_path / "next/encoder")
    table.assign(text=table.text + " word1").to_csv(tmp_path / "more.csv", index=False)
    options = ["--label", "label", "--encoder", inside, "--tune", "--out", inside.parent]
    assert main(["label", *map(str, [tmp_path / "more.csv", *options])]) == 2
    assert key_in(inside) == result.model.tuned.key
    own = Path(shutil.copytree(text_model, tmp_path / "encoder"))
    with pytest.raises(InputError, match="would overwrite"):
        result.save(tmp_path)
    assert digest(own / "model.safetensors") == digest(Path(text_model, "model.safetensors"))


def test_with_too_few_labels_the_frozen_encoder_decides(table, text_model):
    few = table.assign(label=table.label[:6])
    tuned, frozen = (label_table(few, "label", encoder=text_model, tune=t) for t in (True, False))
    assert any("not tuned yet" in each for each in tuned.summary["warnings"])
    assert tuned.predictions.confidence.equals(frozen.predictions.confidence)


def test_it_votes_beside_links_and_a_class_that_has_only_a_name(table, text_model, opinions):
    links = pd.DataFrame({"source": np.arange(ROWS - 1), "target": np.arange(1, ROWS)[::-1]})
    names = dict.fromkeys(("good", "bad", "fine", "word3"), "")
    options = {"links": links, "id": "id", "classes": names, "balanced": True}
    found = label_table(
        table.assign(id=table.index), "label", encoder=text_model, tune=True, **options
    )
    assert accuracy(found.predictions[LABELS:], opinions[1][LABELS:ROWS]) > 0.85


def test_it_votes_beside_hints_and_both_are_saved(table, text_model, opinions, tmp_path):
    cues = opinions[1][:ROWS]
    hinted = table.assign(llm=[cues[row - (row % 3 == 0)] for row in range(ROWS)])
    result = label_table(hinted, "label", encoder=text_model, tune=True, hint="llm")
    assert {BY_TUNED, "hints"} <= {each["name"] for each in result.summary["held_out"]["experts"]}
    result.save(tmp_path)
    pd.testing.assert_frame_equal(load(tmp_path).predict(hinted), result.predict(hinted))
    assert accuracy(result.predictions[LABELS:], cues[LABELS:]) > np.mean(hinted.llm == cues)


def test_a_class_without_labels_keeps_its_probability(table, text_model):
    two = table.assign(label=table.label.where(table.label != "fine"))
    options = {"encoder": text_model, "classes": ["good", "bad", "fine"], "probabilities": True}
    tuned, frozen = (
        label_table(two, "label", tune=t, **options).predictions[LABELS:] for t in (True, False)
    )
    np.testing.assert_allclose(tuned["probability: fine"], frozen["probability: fine"], atol=2e-4)
    assert not np.allclose(tuned["probability: good"], frozen["probability: good"], atol=0.1)


def test_a_label_newer_than_the_training_gets_no_evidence_from_its_near_copy(
    result, table, text_model
):
    more = pd.concat([table, table[:5].assign(text=table.text[:5].str.upper())], ignore_index=True)
    more.loc[200, "label"] = "fine"
    request = read_request(more, Options.of(label="label", encoder=text_model, tune=True))
    done = fit_round(replace(request, tuner=lambda _: result.model.tuned)).figures.done
    votes = dict(zip(done.held_out.rows, done.held_out.experts[BY_TUNED], strict=True))
    assert [votes[row] for row in range(ROWS, ROWS + 5)] == [0] * 5  # a tie of all classes
    assert votes[200] == done.y[200] != 0


def test_repeated_texts_train_it_and_its_prompt_is_saved(table, text_model):
    rows = pd.concat([table[:18]] * 8, ignore_index=True).assign(size=np.sin(np.arange(144)))
    found = label_table(
        rows, "label", text="text", encoder=text_model, tune=True, encoder_prompt="word1 "
    )
    assert len(found.model.tuned.trained) == 18
    saved = read_json(found.model.tuned.folder / "config_sentence_transformers.json")
    assert saved["prompts"][saved["default_prompt_name"]] == "word1 "

import re
import signal

import pandas as pd
import pytest
from playwright.sync_api import expect

from jointgraph import label_table, load
from jointgraph.labeling.round.labeling_round import BY_TUNED
from jointgraph.review import worker

pytestmark = pytest.mark.slow


def test_labeling_goes_on_while_the_encoder_trains(
    command, new_tab, text_model, opinions, tmp_path, capfd
):
    texts, cues = opinions
    table = pd.DataFrame({"text": texts, "label": cues[:60] + [None] * 300})
    table.to_csv(tmp_path / "texts.csv", index=False)
    process, address = command("texts.csv", "--encoder", text_model, "--tune", "--out", "out")
    capfd.readouterr()
    tab = new_tab(address)
    tab.says("training", "#progress")
    tab.type_label(cues[tab.line - 2])
    tab.says("61 of 360", "#progress")
    expect(tab.find("#progress")).not_to_contain_text(re.compile("training|refitting"))
    process.send_signal(signal.SIGINT)
    assert process.wait() == 0
    assert len(load(tmp_path / "out").tuned.trained) in (60, 61)
    assert not re.search("it/s|leaked", capfd.readouterr().err)


def test_a_refit_takes_the_last_encoder_unless_the_classes_differ(
    review, text_model, opinions, tmp_path
):
    def refit():
        fit = state.refit().fit
        worker.save(folder)
        return BY_TUNED in [
            e["name"] for e in fit.summary["held_out"]["experts"]
        ], fit.awaits_tuning

    texts, cues = opinions
    table, folder = (
        pd.DataFrame({"text": texts, "label": cues[:60] + [None] * 300}),
        tmp_path / "tuned",
    )
    label_table(table, "label", encoder=text_model).save(folder)
    state = review(folder, tune=True)
    assert refit() == (False, True)
    worker.tune(folder, state.request.options)
    assert refit() == (True, False)
    assert not [*(folder / ".encoder-training").iterdir()]
    state.label(100, cues[100], "")
    assert refit() == (True, True)
    state.label(101, "odd", "", may_be_new=True)
    assert refit() == (False, True)

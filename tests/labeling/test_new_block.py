import runpy

import numpy as np
import pandas as pd
import pytest

import jointgraph
from jointgraph.errors import InputError
from jointgraph.features.blocks.block import BLOCKS
from jointgraph.labeling.output import picture

TOY = """
import re
from dataclasses import dataclass

import numpy as np

from jointgraph.features.blocks.block import Block


def channels(table, columns):
    cells = zip(*(table.columns[table.find(name)] for name in columns))
    return np.array([list(bytes.fromhex("".join(row).replace("#", ""))) for row in cells])


@dataclass(frozen=True)
class Colours(Block):
    kind = "colour"
    brightest: np.ndarray

    @staticmethod
    def claims(cells):
        return all(re.fullmatch("#[0-9a-f]{6}", cell) for cell in cells)

    @classmethod
    def fit(cls, table, columns, settings):
        block = cls(columns, channels(table, columns).max(axis=0))
        return block, block.transform(table)

    def transform(self, table):
        return np.minimum(channels(table, self.columns) / self.brightest, 1)

    def unfamiliar(self, table):
        return (channels(table, self.columns) > self.brightest).any(axis=1)
"""


def test_one_file_adds_a_kind_of_column_that_is_told_learned_from_and_saved(tmp_path, monkeypatch):
    monkeypatch.setattr(picture, "MAX_NODES", 25)
    rng, truth = np.random.default_rng(100), np.tile(["red", "blue"], 30)
    channels = rng.integers(60, size=(60, 3)) + 150 * np.eye(3, dtype=int)[[0, 2] * 30]
    paint = ["#" + bytes(row.tolist()).hex() for row in channels]
    frame = pd.DataFrame({"paint": paint, "label": np.where(np.arange(60) < 20, truth, None)})
    with pytest.raises(InputError, match="no column to learn from"):
        jointgraph.label_table(frame, "label")

    (tmp_path / "colours.py").write_text(TOY)
    runpy.run_path(str(tmp_path / "colours.py"))
    try:
        result = jointgraph.label_table(frame, "label")
        result.save(tmp_path / "out")
        new = pd.DataFrame({"Paint": ["#b42020", "#2020b4", "#ff2020"]})
        predicted = jointgraph.load(tmp_path / "out").predict(new)
    finally:
        del BLOCKS["colour"]
    assert result.summary["columns"]["used"] == {"paint": "colour"}
    assert list(result.predictions.predicted_label) == list(truth)
    assert list(predicted.predicted_label) == ["red", "blue", "red"]
    assert list(predicted.flag == "unfamiliar") == [False, False, True]
    with pytest.raises(InputError, match=r"of the kind 'colour'\. Load it in Python"):
        jointgraph.load(tmp_path / "out")

"""A study's merged results, which every table and figure starts from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pandas as pd

from jointgraph.study.significance import LEVEL

CELL = ["dataset", "features", "split"]
MODEL = ["method", "classifier"]
CLASSIFIER_NAMES = {"ls": "LS", "gcn": "GCN", "poisson": "Poisson"}


@dataclass(frozen=True)
class Results:
    scores: pd.DataFrame
    significance: pd.DataFrame
    rounds: pd.DataFrame
    toys: list[str]
    """Data sets for illustration, which stay out of the averages."""
    baselines: list[str]

    @classmethod
    def read(
        cls,
        scores: Path,
        significance: Path,
        rounds: Path,
        *,
        toys: list[str],
        baselines: list[str],
    ) -> Self:
        return cls(
            read_frame(scores), read_frame(significance), read_frame(rounds), toys, baselines
        )

    def of(self, toy: bool) -> pd.DataFrame:
        """Return the scores on the toy data sets, or on the real ones."""
        return self.scores[self.scores.dataset.isin(self.toys) == toy]

    def tested(self) -> set[tuple[str, ...]]:
        """Return each cell and model that has a best baseline to be tested against."""
        if self.significance.empty:
            return set()
        return set(self.significance[self.significance.best_baseline].groupby(CELL + MODEL).groups)

    def daggers(self) -> set[tuple[str, ...]]:
        """Return each cell and model that beats the best baseline on most of the seeds."""
        if self.significance.empty:
            return set()
        tests = self.significance[self.significance.best_baseline]
        won = tests[(tests.p_value < LEVEL) & (tests.wins > tests.losses)]
        counts = won.groupby(CELL + MODEL).size()
        return set(counts[counts > self.scores.seed.nunique() / 2].index)


def read_frame(path: Path) -> pd.DataFrame:
    """Read names as typed: a data set may be called `NA` or `2020`."""
    names = [*CELL, *MODEL, "rival_method", "rival_classifier"]
    return pd.read_csv(path, dtype=dict.fromkeys(names, str), keep_default_na=False, na_values=[""])


def split_name(split: str) -> str:
    kind, _, ratio = split.partition("-")
    is_ratio = kind == "unlabeled" and ratio.replace(".", "", 1).isdigit()
    return f"{100 * float(ratio):g}% unlabeled" if is_ratio else split


def classifier_name(classifier: str) -> str:
    return CLASSIFIER_NAMES.get(classifier, classifier)


def stands_alone(scores: pd.DataFrame) -> pd.Series:
    """Mark the models that are no graph under a shared classifier, and so join every table."""
    return (scores.method == "none") | (scores.classifier == "own")


def model_names(scores: pd.DataFrame) -> pd.Series:
    return scores.method.where(scores.method != "none", scores.classifier)

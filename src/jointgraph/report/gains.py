"""One model's gain over its rivals on the same test points, with an interval for each cell."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import stats

from jointgraph.errors import InputError
from jointgraph.report.results import (
    CELL,
    GIVEN,
    LEVEL,
    MODEL,
    RIVAL,
    RUN,
    Results,
    classifier_name,
    distinct_model_names,
    model_names,
    pivoted,
    stands_alone,
)

DECIMALS = 3
"""Errors are stored with six digits, so means that agree in so many of a point are tied."""


@dataclass(frozen=True)
class Gains:
    subject: str
    runs: pd.DataFrame
    """Each rival's error minus the subject's, in points, with a row for each run."""
    means: pd.DataFrame
    reaches: pd.DataFrame
    """The half-width of each mean's interval, with a row for each cell."""
    fixed: pd.Index
    """The cells whose seeds all test the same points."""

    @classmethod
    def of(cls, results: Results, method: str, classifier: str, everyone: bool = False) -> Self:
        """A graph's rivals are those under its classifier. A network's are `everyone`."""
        scores = results.errors()
        own = subject_row(scores, results.baselines, method, classifier)
        subject = own.model.item()
        if not (everyone or stands_alone(own).item() or own.method.item() == GIVEN):
            subject = f"{model_names(own).item()} under {classifier_name(own.classifier.item())}"
            is_shared = scores.classifier == own.classifier.item()
            if scores.method[is_shared].nunique() > 1:
                scores = scores[stands_alone(scores) | is_shared]
                scores = scores.assign(model=distinct_model_names(scores))
        errors = pivoted(scores, RUN, "model", "error")
        own_errors = errors.pop(scores.model[own.index[0]])
        runs = errors.sub(own_errors, axis=0)

        models = pd.concat([scores.loc[own.index], scores])[[*MODEL, "model"]].drop_duplicates()
        fixed = _reach_over_test_points(results.significance, models).reindex(columns=runs.columns)
        cells = runs.groupby(CELL, sort=False)
        reaches = cells.agg(reach_over_seeds)
        is_fixed = reaches.index.isin(fixed.index)
        reaches[is_fixed] = fixed.reindex(reaches.index[is_fixed]).to_numpy()
        # McNemar's counts say nothing of a ROC AUC.
        reaches[is_fixed & reaches.index.isin(results.by_roc_auc, level="dataset")] = np.nan
        return cls(subject, runs, cells.mean(), reaches, reaches.index[is_fixed])


def subject_row(
    scores: pd.DataFrame, baselines: list[str], method: str, classifier: str
) -> pd.DataFrame:
    """Return a row of the model that is named. By default it is the last method that is no
    baseline, under its first classifier."""
    methods = [name for name in scores.method.unique() if name != "none"] or ["none"]
    if classifier and not method:
        methods = [*scores.method[scores.classifier == classifier].unique()] or methods
    method = method or ([m for m in methods if m not in baselines] or methods)[-1]
    own = scores[(scores.method == method) & ((scores.classifier == classifier) | (not classifier))]
    if own.empty:
        wanted = f"{method!r} under {classifier!r}" if classifier else repr(method)
        raise InputError(
            f"The study has no method {wanted} to compare. It has: {', '.join(methods)}."
        )
    return own.iloc[[0]]


def is_significant(gain: float, reach: float) -> bool:
    return bool(abs(gain) > reach + 10 ** -(DECIMALS + 2))


def reach_over_seeds(gains: pd.Series) -> float:
    return float(gains.sem() * stats.t.ppf(1 - LEVEL / 2, gains.count() - 1))


def _reach_over_test_points(tests: pd.DataFrame, models: pd.DataFrame) -> pd.DataFrame:
    """Return half-widths for the cells whose seeds share one test set. The first model is ours.

    Resampling the points has this variance in closed form. Its mean over the seeds bounds that of
    the seeds' mean, and equals it if they predict alike.
    """
    if "test_set" not in tests:
        return pd.DataFrame(index=pd.MultiIndex.from_tuples([], names=CELL))
    tests = tests[tests.groupby(CELL).test_set.transform("nunique") == 1]
    cells = pd.MultiIndex.from_frame(tests[CELL]).unique()
    tests = tests.merge(models[MODEL][:1]).merge(models.set_axis([*RIVAL, "rival"], axis=1))
    n = tests.test_points
    variance = ((tests.wins + tests.losses) / n - ((tests.wins - tests.losses) / n) ** 2) / n
    variances = tests.assign(variance=variance).pivot_table("variance", CELL, "rival")
    return 100 * stats.norm.ppf(1 - LEVEL / 2) * np.sqrt(variances.reindex(cells))

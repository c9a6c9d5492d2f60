"""A study's merged results, which every table and figure starts from."""

import io
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import pandas as pd

from jointgraph.errors import InputError

CELL = ["dataset", "features", "split"]
RUN = [*CELL, "seed"]
MODEL = ["method", "classifier"]
RIVAL = ["rival_method", "rival_classifier"]
CLASSIFIER_NAMES = {"ls": "LS", "gcn": "GCN", "poisson": "Poisson"}
GIVEN = "given"
LEVEL = 0.05
MARKS = {
    "dagger": "†: better than the baseline graph ({}) that is best on validation.",
    "double_dagger": "‡: better than logistic regression.",
}
WIN = f"A mark needs a win by McNemar's exact test at {LEVEL} on more than half of the seeds."
TAG_TEST = "With several labels a row, the test swaps two models' predictions in random rows."
OF_TAGS = "With several labels a row, the accuracy is the micro-F1, and the error is 1 less that."
PERTURBATION = ["perturbation", "level"]


@dataclass(frozen=True)
class Results:
    """Only `perturbed` holds perturbed runs, so that no table takes a level for a data set."""

    scores: pd.DataFrame
    significance: pd.DataFrame
    rounds: pd.DataFrame
    toys: list[str]
    """Data sets for illustration, which stay out of the averages."""
    baselines: list[str]
    candidates: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Empty for a folder that has no candidates.csv. A loop has only `scores`."""
    perturbed: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The scores of all runs, if the study has perturbations."""
    by_roc_auc: list[str] = field(default_factory=list)
    """The data sets that are measured by it."""
    labels: dict[str, str] = field(default_factory=dict)
    """What the catalog's names are called in tables and figures, if not by themselves."""
    grids: dict[tuple[str, ...], dict[str, list[Any]]] = field(default_factory=dict)
    """The values that were tried, for each data set, method and classifier."""

    @classmethod
    def read(
        cls,
        scores: Path,
        significance: Path | None = None,
        rounds: Path | None = None,
        candidates: Path | None = None,
        **roles: Any,
    ) -> Self:
        """The `roles` fill the other fields, as `Study.roles` gives them."""
        graded = read_frame(scores)
        tests, traces = (read_frame(p) if p else pd.DataFrame() for p in (significance, rounds))
        tried = read_frame(candidates) if candidates and candidates.exists() else pd.DataFrame()
        # A file that is cut at the end of a line shows only against the others.
        if graded.empty or any(_models(f) - _models(graded) for f in (tests, traces, tried)):
            raise _damaged(scores, "rows are missing")
        if not tried.empty and _models(graded) - _models(tried):
            raise _damaged(candidates, "rows are missing")
        perturbed = pd.DataFrame()
        if significance and "perturbation" in graded:  # a loop names its own columns
            perturbed = graded
            graded, tests, traces, tried = map(_unperturbed, (graded, tests, traces, tried))
        roles["grids"] = {(*model,): grid for *model, grid in roles.get("grids", [])}
        return cls(graded, tests, traces, candidates=tried, perturbed=perturbed, **roles)

    def measured(self, scores: pd.DataFrame) -> pd.DataFrame:
        """Add each row's `measure`, accuracy or ROC AUC, and its `score` by that, in percent.

        Also name its `model` and its `cell`. `name` is the cell with any measure but accuracy.
        """
        by_auc = scores.dataset.isin(self.by_roc_auc)
        score = (1 - scores.test_error).mask(by_auc, scores.get("roc_auc", float("nan")))
        measure = by_auc.map({False: "accuracy", True: "roc_auc"})
        cell, model = _cell_names(scores), distinct_model_names(scores)
        name = cell + measure.map({"accuracy": "", "roc_auc": " (ROC AUC)"})
        return scores.assign(measure=measure, score=100 * score, model=model, cell=cell, name=name)

    def explained(self, caption: str) -> str:
        """Add what a caption's measure means, if it means something else here."""
        is_other = "micro_f1" in self.scores and re.search("(?i)accuracy|error", caption)
        return f"{caption} {OF_TAGS}" if is_other else caption

    def errors(self) -> pd.DataFrame:
        """Return the scores on real data, with an `error` in points by each data set's measure."""
        scores = self.measured(self.of(toy=False))
        return scores.assign(error=100 - scores.score)

    def of(self, toy: bool) -> pd.DataFrame:
        """Return the scores on the toy data sets, or on the real ones."""
        return self.scores[self.scores.dataset.isin(self.toys) == toy]

    def real_candidates(self) -> pd.DataFrame:
        if self.candidates.empty:
            raise InputError("These results have no candidates.csv. Run the study again.")
        return self.candidates[~self.candidates.dataset.isin(self.toys)]

    @cached_property
    def marks(self) -> pd.DataFrame:
        """Do as `marks_under`, for all tables. A model in several needs its mark in each."""
        shared = self.scores.classifier[~stands_alone(self.scores)].unique().tolist() or ["own"]
        return pd.concat(map(self.marks_under, shared)).groupby(CELL + MODEL).min()

    def marks_under(self, classifier: str) -> pd.DataFrame:
        """Say whether each cell's models earn † and ‡ in this classifier's table.

        A mark is a significant win on more than half of the cell's seeds: † over the table's best
        baseline, and ‡ over logistic regression. It is missing where it is not tested.
        """
        shown = self.scores[stands_alone(self.scores) | (self.scores.classifier == classifier)]
        marks = shown.groupby(CELL + MODEL).size().to_frame("seeds")
        if (tests := self.significance).empty:
            return marks.assign(dagger=float("nan"), double_dagger=float("nan"))
        lead = tests.wins - tests.losses
        lead = tests.f1_gain.fillna(lead) if "f1_gain" in tests else lead
        tests = tests.assign(won=(tests.p_value < LEVEL) & (lead > 0))
        rivals = {
            "dagger": tests.query("method != 'none'").merge(
                self._best_baselines(shown), on=RUN + RIVAL
            ),
            "double_dagger": tests.query("rival_method == 'none' and rival_classifier == 'logreg'"),
        }
        for mark, against in rivals.items():
            wins = against.groupby(CELL + MODEL).won.sum().reindex(marks.index)
            marks[mark] = (wins > marks.seeds / 2).astype(float).where(wins.notna())
        return marks

    def marks_note(self, shown: pd.DataFrame) -> str:
        """Explain the marks that the rows of `marks` in `shown` were tested for."""
        used = [text for mark, text in MARKS.items() if shown[mark].notna().any()]
        used += [WIN, *[TAG_TEST] * ("f1_gain" in self.significance)] * bool(used)
        return " ".join(used).format(", ".join(self.baselines))

    def _best_baselines(self, scores: pd.DataFrame) -> pd.DataFrame:
        """Pick each run's on validation. The tests' `best_baseline` knows how a tie was broken."""
        known = scores[scores.method.isin(self.baselines)].dropna(subset="val_error")
        known = known[[*RUN, *MODEL, "val_error"]].set_axis([*RUN, *RIVAL, "val_error"], axis=1)
        known = known.join(self.significance.groupby(RUN + RIVAL).best_baseline.any(), RUN + RIVAL)
        ranked = known.sort_values(["val_error", "best_baseline"], ascending=[True, False])
        return ranked.drop_duplicates(RUN)[RUN + RIVAL]


def read_frame(path: Path) -> pd.DataFrame:
    """Read names as typed: a data set may be called `NA` or `2020`."""
    names = dict.fromkeys([*CELL, *MODEL, *RIVAL, "perturbation", "test_set"], str)
    if not (content := path.read_bytes()).endswith(b"\n"):
        raise _damaged(path, "its last line is cut off")
    try:
        frame = pd.read_csv(io.BytesIO(content), dtype=names, keep_default_na=False, na_values=[""])
    except ValueError as error:
        raise _damaged(path, str(error).strip()) from error
    if not frame.empty and (missing := [key for key in RUN + MODEL if key not in frame]):
        raise _damaged(path, f"it has no column {missing[0]!r}")
    if "test_error" in frame and pd.to_numeric(frame.test_error, errors="coerce").isna().any():
        raise _damaged(path, "a test error is no number")
    return frame


def pivoted(frame: pd.DataFrame, rows: list[str], columns: str, values: str) -> pd.DataFrame:
    """Return the means of `values`, with rows and columns in the order that they first appear.

    In pandas 2.2 and 2.3, `unstack(sort=False)` puts values under the wrong labels.
    """
    means = frame.groupby([*rows, columns])[values].mean().unstack()
    return means.reindex(frame.set_index(rows).index.unique(), columns=frame[columns].unique())


def comparable(values: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """Keep the rows in which every model ran, or else the models of the fullest row.

    The second result is a line for a figure that names what is skipped.
    """
    models = values.columns[values.loc[values.count(axis=1).idxmax()].notna()]
    kept = values[models].dropna()
    skipped = [*values.index.difference(kept.index), *values.columns.difference(models)]
    return kept, f"\nWithout {', '.join(skipped)}" * bool(skipped)


def pooling_note(cells: pd.DataFrame) -> str:
    """Name the splits that a mean over these cells pools, if a data set has several."""
    splits = cells.split[cells.groupby("dataset").split.transform("nunique") > 1].unique()
    return f" A mean pools the splits {', '.join(map(split_name, splits))}." * bool(len(splits))


def split_name(split: str) -> str:
    kind, _, ratio = split.partition("-")
    is_ratio = kind == "unlabeled" and ratio.replace(".", "", 1).isdigit()
    return f"{100 * float(ratio):g}% unlabeled" if is_ratio else split


def perturbation_name(perturbation: str, level: float) -> str:
    return f"{perturbation} {100 * level:g}%" if level else perturbation


def dataset_names(frame: pd.DataFrame, separator: str = "\n") -> pd.Series:
    """Add the features to the name of each data set that has several."""
    several = frame.groupby("dataset").features.transform("nunique") > 1
    return frame.dataset.mask(several, frame.dataset + separator + frame.features)


def _cell_names(frame: pd.DataFrame) -> pd.Series:
    """Add the features and the split to the name of each data set that has several."""
    names = dataset_names(frame, ", ")
    several = frame.groupby("dataset").split.transform("nunique") > 1
    return names.mask(several, names + ", " + frame.split.map(split_name))


def classifier_name(classifier: str) -> str:
    return CLASSIFIER_NAMES.get(classifier, classifier)


def stands_alone(scores: pd.DataFrame) -> pd.Series:
    """Mark the models that are no graph under a shared classifier, and so join every table."""
    return (scores.method == "none") | (scores.classifier == "own")


def model_names(scores: pd.DataFrame) -> pd.Series:
    return scores.method.where(scores.method != "none", scores.classifier)


def is_network(scores: pd.DataFrame) -> pd.Series:
    """Mark the classifiers that run on the given graph alone, and so go by their own names."""
    alone = (scores.method == GIVEN).groupby(scores.classifier).transform("all")
    return alone & ~scores.classifier.isin(model_names(scores))


def distinct_model_names(scores: pd.DataFrame) -> pd.Series:
    """Add the classifier to each graph's name, if the graphs have several."""
    names, on_graphs = model_names(scores), ~stands_alone(scores)
    classifiers = scores.classifier.map(classifier_name)
    if scores.classifier[on_graphs].nunique() > 1:
        names = names.mask(on_graphs, names + ", " + classifiers)
    return names.mask(is_network(scores), classifiers)


def _unperturbed(frame: pd.DataFrame) -> pd.DataFrame:
    if frame.empty:
        return frame
    return frame[frame.level == 0].drop(columns=PERTURBATION).reset_index(drop=True)


def _models(frame: pd.DataFrame) -> set[tuple[object, ...]]:
    keys = RUN + MODEL + PERTURBATION * ("perturbation" in frame and "level" in frame)
    return set() if frame.empty else set(frame[keys].itertuples(index=False, name=None))


def _damaged(path: Path | None, cause: str) -> InputError:
    return InputError(f"{path} is damaged: {cause}. Delete it, then run the study again.")

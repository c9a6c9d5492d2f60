"""Compute the README's table from the published tables. `make docs` runs this."""

import re
from pathlib import Path

import pandas as pd

PUBLISHED = Path(__file__).resolve().parents[2] / "results/published"
OURS = r"auto|joint|refined"
PAPERS_SETS = ["comp", "rel", "sports"]
NAMES = {
    "knn-poisson-cv": "knn + Poisson",
    "svm-cv": "SVM",
    "setfit": "SetFit",
    "gcn-tuned": "a tuned GCN",
    "logreg-cv": "logistic regression",
}


def read(study: str, table: str) -> pd.DataFrame:
    return pd.read_csv(PUBLISHED / study / f"tables/{table}.csv")


def means(errors: pd.DataFrame) -> pd.Series:
    """Return the mean error of each model that has one on every data set."""
    return errors.pivot_table("error", "dataset", "model").dropna(axis=1).mean()


def best(errors: pd.Series) -> str:
    if errors.empty:
        return "–"
    name = errors.idxmin().removeprefix("minilm-ngrams: ")
    return f"{errors.min():.1f}, {NAMES.get(name, name)}"


def row(title: str, model: str, run: pd.Series, quoted: pd.Series) -> str:
    rivals = run[[not re.search(OURS, name) for name in run.index]]
    return f"| {title} | {best(run[[model]])} | {best(rivals)} | {best(quoted)} |"


def paper(title: str) -> str:
    """The poster adds trec, which the paper does not have."""
    scores = pd.read_csv(PUBLISHED / "paper/scores.csv").query("dataset in @PAPERS_SETS")
    poster = read("paper", "poster").query("method == 'joint' and dataset in @PAPERS_SETS")
    names = (scores.method + " + " + scores.classifier.str.upper()).replace(
        "none + LOGREG", "logistic regression"
    )
    quoted = pd.Series({"the authors' poster": 100 * poster.poster_error.mean()})
    return row(title, "joint + LS", 100 * scores.test_error.groupby(names).mean(), quoted)


def beside_published(title: str, studies: str, model: str, split: str = "") -> str:
    errors = pd.concat(read(each, "published") for each in studies.split())
    errors = errors.query("model != 'best published'")
    errors = errors[errors.split == split] if split else errors
    run, quoted = (errors[errors.origin == origin] for origin in ("run here", "quoted"))
    return row(title, model, means(run), means(quoted) if len(quoted) else pd.Series())


def beside_rivals(title: str, study: str, model: str) -> str:
    """Like the study's own mean, this takes the data sets on which every model ran."""
    scores = read(study, "results").pivot_table("score", "dataset", "model").dropna()
    return row(title.format(len(scores)), model, 100 - scores.mean(), pd.Series())


def headlines() -> str:
    book = "[The SSL book's seven sets](docs/evidence/ssl-book.md), {0} labels"
    rows = [
        "| Benchmark | Ours | The best rival that we ran | The best published method |",
        "|---|---|---|---|",
        paper("[The paper's three sets](docs/evidence/paper.md), at four ratios"),
        beside_rivals(
            "[{} data sets with a given graph](docs/evidence/networks.md)",
            "graph-tuned",
            "auto-given",
        ),
        beside_published(
            "[Six sets for learning a graph](docs/evidence/structure.md)",
            "structure",
            "auto",
        ),
        beside_rivals("[{} tables](docs/evidence/tables.md), a tenth labeled", "tables", "auto"),
        *(
            beside_published(book.format(count), "ssl-book", "auto", f"labels-{count}")
            for count in (10, 100)
        ),
        beside_rivals(
            "[{} sets of short texts](docs/evidence/tuning.md), 8 and 64 labels a class, "
            "with MiniLM",
            "few-shot",
            "auto-tuned",
        ),
        beside_published(
            "[Three intent sets](docs/evidence/intents.md), 5 labels a class, with MiniLM",
            "intents intents-tuned",
            "auto-tuned",
        ),
    ]
    return "\n".join(rows) + "\n"


if __name__ == "__main__":
    (PUBLISHED / "headlines.md").write_text(headlines(), "utf-8")

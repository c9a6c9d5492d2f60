"""A twentieth of the paper study: every data set and method, on one split."""

from collections.abc import Iterator
from functools import partial

from workloads import DATA_DIR

from timed.sides import VERSION, Cost, Row, python, row


def run(checkout: str) -> Cost:
    arguments = ["results/paper/scores.csv", "--cores", 2, "--quiet", "--directory", checkout]
    arguments += ["--snakefile", f"{checkout}/Snakefile"]
    arguments += ["--configfile", f"{checkout}/studies/paper.yaml"]
    arguments += ["--config", f"data_dir={DATA_DIR}", "seeds=[100]", "unlabeled=[0.75]"]
    return Cost(python("-m", "snakemake", *arguments, checkout=checkout)[0].seconds)


def rows() -> Iterator[Row]:
    work = "the paper study, on one of its 20 splits"
    yield row(work, partial(run, "ours"), VERSION, partial(run, "release"), runs=1)

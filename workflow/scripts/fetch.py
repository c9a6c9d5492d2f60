import os
import shutil
from pathlib import Path

from jointgraph.data.sources import Source, fetch
from jointgraph.files import atomic
from jointgraph.study.jobs.runner import Spec, run


def folder(variable: str) -> Path | None:
    return Path(os.environ[variable]).expanduser() if os.environ[variable] else None


def main(spec: Spec, copy: Path) -> None:
    file = fetch(Source(**spec), folder("JOINTGRAPH_DATA_DIR"), folder("JOINTGRAPH_CACHE_DIR"))
    # A link would break when the folder moves, and Snakemake would then run everything again.
    with atomic(copy) as partial:
        shutil.copyfile(file, partial)


run(main)

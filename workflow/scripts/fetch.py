import os
from pathlib import Path

from jointgraph.data.sources import copy_source
from jointgraph.files import atomic
from jointgraph.study.entries import Spec


def folder(variable: str) -> Path | None:
    return Path(os.environ[variable]).expanduser() if os.environ[variable] else None


def main(spec: Spec, copy: Path) -> None:
    # A link would break when the folder moves, and Snakemake would then run everything again.
    with atomic(copy) as partial:
        copy_source(spec, partial, folder("JOINTGRAPH_DATA_DIR"), folder("JOINTGRAPH_CACHE_DIR"))

import os
from pathlib import Path

from jointgraph.data.sources import Source, fetch
from jointgraph.study.jobs.runner import Spec, run


def folder(variable: str) -> Path | None:
    return Path(os.environ[variable]).expanduser() if os.environ[variable] else None


def main(spec: Spec, link: Path) -> None:
    file = fetch(Source(**spec), folder("JOINTGRAPH_DATA_DIR"), folder("JOINTGRAPH_CACHE_DIR"))
    link.unlink(missing_ok=True)
    link.symlink_to(file.resolve())


run(main)

"""The workflow's files, wherever the package is installed from."""

import shutil
from itertools import pairwise
from pathlib import Path

import jointgraph
from jointgraph.errors import InputError

_PACKAGE = Path(jointgraph.__file__).parent
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent.parent
"""The folder with the Snakefile: inside a wheel, or else the checkout."""


def start_project(folder: Path) -> None:
    """Copy the files that a researcher edits into `folder`, overwriting none."""
    from jointgraph.files import atomic  # it imports NumPy, which the Snakefile does without

    sources = [ROOT / "config.yaml", *ROOT.glob("studies/*.yaml")]
    sources += [path for path in ROOT.glob("profiles/*/*") if path.parent.name != "default"]
    copies = {source: folder / source.relative_to(ROOT) for source in sources}
    if existing := [copy for copy in copies.values() if copy.exists()]:
        raise InputError(f"{existing[0]} exists already. Choose another folder, or move it away.")
    for source, copy in copies.items():
        with atomic(copy) as partial:
            shutil.copy(source, partial)


def snakemake_arguments(arguments: list[str]) -> list[str]:
    """Point Snakemake at the bundled workflow, and at a bundled profile that is not here."""
    words = [
        word for a in arguments for word in (a.split("=", 1) if a.startswith("--profile=") else [a])
    ]
    for index, (option, value) in enumerate(pairwise(words), start=1):
        bundled = ROOT / "profiles" / value.removeprefix("profiles/")
        if option == "--profile" and not Path(value).exists() and bundled.is_dir():
            words[index] = str(bundled)
    return ["--snakefile", str(ROOT / "Snakefile"), *words]

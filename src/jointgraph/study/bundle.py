"""The workflow's files, wherever the package is installed from."""

import shutil
from pathlib import Path

import jointgraph
from jointgraph.errors import InputError
from jointgraph.files import atomic
from jointgraph.study.planning.config_files import in_utf8

_PACKAGE = Path(jointgraph.__file__).parent
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent.parent
"""The folder with the Snakefile: inside a wheel, or else the checkout."""


def start_project(folder: Path) -> None:
    """Copy the files that a researcher edits into `folder`, overwriting none."""
    sources = [ROOT / "config.yaml", *ROOT.glob("studies/*.yaml")]
    sources += [path for path in ROOT.glob("profiles/*/*") if path.parent.name != "default"]
    copies = {source: folder / source.relative_to(ROOT) for source in sources}
    if existing := [copy for copy in copies.values() if copy.exists()]:
        raise InputError(f"{existing[0]} exists already. Choose another folder, or move it away.")
    for source, copy in copies.items():
        with atomic(copy) as partial:
            shutil.copy(source, partial)


def snakemake_arguments(arguments: list[str]) -> list[str]:
    """Point Snakemake at the bundled workflow and profiles, and at configs that it can read."""
    words, option = ["--snakefile", str(ROOT / "Snakefile")], None
    for argument in arguments:
        joined = argument.startswith(("--profile=", "--configfile=", "--configfiles="))
        for word in argument.split("=", 1) if joined else [argument]:
            bundled = ROOT / "profiles" / word.removeprefix("profiles/")
            if word.startswith("-"):
                option = word
            elif words[-1] == "--profile" and not Path(word).exists() and bundled.is_dir():
                word = str(bundled)
            elif option in ("--configfile", "--configfiles"):
                word = str(in_utf8(Path(word)))
            words.append(word)
    return words

"""The workflow's files, wherever the package is installed from."""

import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import jointgraph
from jointgraph.errors import InputError
from jointgraph.files import atomic, write_text
from jointgraph.study.planning.config_files import in_utf8

_PACKAGE = Path(jointgraph.__file__).parent
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent.parent
"""The folder with the Snakefile: inside a wheel, or else the checkout."""

_SNAKEFILES = ("Snakefile", "snakefile", "workflow/Snakefile", "workflow/snakefile")
# It names no path, so the folder and the installation may both move.
_SNAKEFILE = '''\
# The rules of the installed jointgraph. The study is config.yaml.
from jointgraph.study.bundle import ROOT


include: ROOT / "workflow/Snakefile"


# An included file cannot set the default target.
rule study:
    """The same as `all`."""
    default_target: True
    input:
        rules.all.input,
'''


def start_project(folder: Path) -> bool:
    """Write the files that a researcher edits: all or none, overwriting none.

    Return whether there is a new Snakefile. A folder's own workflow keeps its `snakemake`.
    """
    is_new = not any((folder / name).exists() for name in _SNAKEFILES)
    found = [ROOT / "config.yaml", *ROOT.glob("studies/**/[!.]*"), *ROOT.glob("profiles/*/*")]
    sources = [path for path in found if path.is_file() and path.suffix != ".pyc"]
    sources = [path for path in sources if is_new or path.parent != ROOT / "profiles/default"]
    copies = {source: folder / source.relative_to(ROOT) for source in sources}
    files = [*copies.values()]
    not_folders = [parent for file in files for parent in file.parents if not parent.is_dir()]
    if existing := [path for path in files + not_folders if os.path.lexists(path)]:
        raise InputError(f"{existing[0]} exists already. Choose another folder, or move it away.")
    with ExitStack() as stack:
        for source, copy in copies.items():
            shutil.copy(source, stack.enter_context(atomic(copy)))
        if is_new:
            write_text(folder / "Snakefile", _SNAKEFILE)
    return is_new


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

"""What a study's results were made from."""

import platform
import subprocess
from importlib import metadata
from pathlib import Path
from typing import Any

from jointgraph.data.checksums import file_checksum
from jointgraph.version import __version__

RESULTS_FORMAT = 1
"""The version of the layout and columns of a results folder."""
PACKAGES = (
    "numpy",
    "scipy",
    "scikit-learn",
    "torch",
    "gensim",
    "transformers",
    "matplotlib",
    "snakemake",
)


def describe(config: dict[str, Any], data: list[Path]) -> dict[str, Any]:
    versions = {"python": platform.python_version(), "jointgraph": __version__}
    for package in PACKAGES:
        if found := next(iter(metadata.distributions(name=package)), None):
            versions[package] = found.version
    return {
        "format": RESULTS_FORMAT,
        "commit": _commit(),
        "versions": versions,
        "data": [{"file": path.name, "checksum": file_checksum(path)} for path in data],
        "config": config,
    }


def _commit() -> str | None:
    """Return the commit that the library runs from, if it runs from a checkout."""
    checkout = Path(__file__).parents[4]
    if not (checkout / ".git").exists():
        return None
    git = ["git", "-C", str(checkout)]
    try:
        commit = subprocess.check_output([*git, "rev-parse", "--short", "HEAD"], text=True).strip()
        edits = subprocess.check_output([*git, "status", "--porcelain", "src", "workflow"])
    except (OSError, subprocess.CalledProcessError):
        return None
    return f"{commit} with uncommitted changes" if edits else commit

"""Publish a study's artifacts, and check a run against the published ones."""

import os
import shutil
from pathlib import Path

from jointgraph.errors import InputError
from jointgraph.study.csv_files import loop_scores, read_rows
from jointgraph.study.entries import UNPERTURBED

KEY = ("dataset", "features", "split", "seed", "method", "classifier")


def publish(files: list[Path], target: Path) -> None:
    """Replace `target` with copies of `files`, and keep the old one if copying fails."""
    root = os.path.commonpath(files)
    new, old = (target.with_name(f".{target.name}.{state}") for state in ("new", "old"))
    shutil.rmtree(new, ignore_errors=True)
    try:
        for file in files:
            copy = new / file.relative_to(root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        if target.exists():
            shutil.rmtree(old, ignore_errors=True)
            target.rename(old)
        new.rename(target)
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(new, ignore_errors=True)


def verify(scores: Path, published: Path, tolerance: float) -> str:
    """Compare the test errors of the cells that both files have, and return a summary."""
    if not published.exists():
        raise InputError(f"There is nothing to verify against: {published} does not exist.")
    ours, theirs = _test_errors(scores), _test_errors(published)
    shared = [cell for cell in ours if cell in theirs]
    if not shared:
        raise InputError(
            f"No cell of this run is in {published}. Run one of its seeds and data sets."
        )
    differing = [
        f"  {cell}: {ours[cell]:.4f} here, {theirs[cell]:.4f} published"
        for cell in shared
        if not round(abs(ours[cell] - theirs[cell]), 9) <= tolerance
    ]
    if differing:
        heading = f"{len(differing)} of {len(shared)} test errors differ by more than {tolerance}:"
        raise InputError("\n".join([heading, *differing]))
    largest = max(abs(ours[cell] - theirs[cell]) for cell in shared)
    return (
        f"Verified: {len(shared)} test errors are within {tolerance} of the published ones "
        f"(largest difference {largest:.4f}). Not published: {len(ours) - len(shared)}. "
        f"Not run: {len(theirs) - len(shared)}."
    )


def _test_errors(path: Path) -> dict[str, float]:
    try:
        rows = loop_scores(read_rows(path)) if path.name == "loop.csv" else read_rows(path)
        return {_cell(row): float(row["test_error"] or "nan") for row in rows}
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{path} is not a scores.csv as the workflow writes it ({error})."
        ) from error


def _cell(row: dict[str, str]) -> str:
    is_perturbed = row.get("perturbation", UNPERTURBED) != UNPERTURBED and "level" in row
    return " ".join(f"{key}={row[key]}" for key in KEY + ("perturbation", "level") * is_perturbed)

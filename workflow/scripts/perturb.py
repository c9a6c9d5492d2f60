from pathlib import Path

from jointgraph.study.entries import Spec
from jointgraph.study.jobs.perturbing import perturb


def main(spec: Spec, seed: int, features: Path, known: Path, perturbed: Path) -> None:
    perturb(spec["perturbation"], seed, features, known, perturbed)

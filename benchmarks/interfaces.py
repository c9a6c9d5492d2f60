"""Time each interface that users call, beside a peer, in wall time on two idle cores.

    python benchmarks/interfaces.py [estimator] [encoders] [commands] [page] [study]

It rewrites those parts of the published table, or all of them. Fashion-MNIST needs graphlearning
and Debian's dataset-fashion-mnist.
"""

import os
import subprocess
import sys
from contextlib import chdir
from importlib import import_module
from tempfile import TemporaryDirectory

from measure import RESULTS, Table
from timed.sides import RELEASE
from workloads import ROOT

from jointgraph.files import read_json

PARTS = "estimator", "encoders", "commands", "page", "study"


def measure(part: str) -> None:
    figures = Table(f"interfaces_{part}")
    with TemporaryDirectory() as folder, chdir(folder):
        for name, commit in ("ours", "HEAD"), ("release", RELEASE):
            subprocess.run(["git", "clone", "-q", "--shared", ROOT, name], check=True)
            subprocess.run(["git", "-C", name, "checkout", "-q", "--detach", commit], check=True)
        for row in import_module(f"timed.{part}").rows():
            figures.add(**row)
    figures.save()


def markdown() -> str:
    lines = ["| Interface | Work | Ours | Beside | Theirs | Ratio |", "|---|---|--:|---|--:|--:|"]
    for part in (part for part in PARTS if (RESULTS / f"interfaces_{part}.json").exists()):
        for row in read_json(RESULTS / f"interfaces_{part}.json")["rows"]:
            ratio = f"{row['ours'][0] / row['theirs'][0]:.2f}" if row["theirs"] else ""
            ours, theirs = (_cell(*row[side]) if row[side] else "" for side in ("ours", "theirs"))
            lines.append(
                f"| {part} | {row['work']} | {ours} | {row['beside']} | {theirs} | {ratio} |"
            )
    return "\n".join(lines) + "\n"


def _cell(seconds: float, gigabytes: float | None, error: float | None) -> str:
    parts = [f"{seconds:.3g} s", f"{gigabytes or 0:.1f} GB", f"{error or 0:.1%} wrong"]
    known = zip(parts, (seconds, gigabytes, error), strict=True)
    return ", ".join(part for part, figure in known if figure is not None)


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    os.environ["JOINTGRAPH_EMBEDDINGS"] = ""
    for part in sys.argv[1:] or PARTS:
        measure(part)
    (RESULTS / "interfaces.md").write_text(markdown(), "utf-8")

"""`jointgraph init` and `jointgraph run`: the workflow, outside a checkout."""

import os
import shlex
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from jointgraph.errors import InputError


def add_commands(subparsers: Any) -> None:
    init = subparsers.add_parser(
        "init", help="write a Snakefile and a commented config into a folder"
    )
    init.add_argument("folder", metavar="DIR", type=Path)
    init.set_defaults(handler=_init)
    run = subparsers.add_parser(
        "run", help="run the workflow here; --brief shows little; other arguments go to Snakemake"
    )
    run.set_defaults(handler=_run)


def _init(args: Namespace) -> int:
    from jointgraph.study.bundle import start_project

    is_new = start_project(args.folder)
    print(f"Wrote {args.folder / 'config.yaml'}, with studies/ and profiles/.")
    print("Wrote a Snakefile too." if is_new else "The folder keeps its own Snakefile.")
    print("To run the study:")
    print(f"  cd {shlex.quote(str(args.folder))} && jointgraph run --cores 2")
    return 0


def _run(args: Namespace) -> int:
    if sys.platform == "win32":
        raise InputError(
            "A study needs Linux or macOS: its jobs use bash, fork and file locks. On Windows, "
            "install jointgraph in WSL and run it there. `label` and `predict` work without that."
        )
    from jointgraph.study.bundle import snakemake_arguments
    from jointgraph.study.running.progress import run_briefly

    arguments = snakemake_arguments([word for word in args.snakemake_args if word != "--brief"])
    if "--brief" not in args.snakemake_args:  # Snakemake takes over, so that signals reach it
        os.execv(sys.executable, [sys.executable, "-m", "snakemake", *arguments])
    return run_briefly(arguments)

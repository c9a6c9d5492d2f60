"""`jointgraph label`."""

import argparse
from pathlib import Path
from typing import Any

from jointgraph.cli.flags import add_flags, keywords
from jointgraph.errors import InputError
from jointgraph.labeling.reading.options import Options


def add_command(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "label",
        help="label the unlabeled rows of a table",
        description="Label a table's unlabeled rows, and say how far to trust the result. With no "
        "labels yet, rank the rows to label first. If FILE is the folder of an earlier run, it "
        "goes on there, with that run's options.",
        epilog="example: jointgraph label tickets.csv --label label --out labeled",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="the folder to write to (default: FILE, if that is the folder of an earlier run)",
    )
    add_flags(parser)
    parser.set_defaults(handler=run)


def run(args: argparse.Namespace) -> int:
    from jointgraph.labeling.label import label_into
    from jointgraph.labeling.output.folder import ENCODER, files, project_folder

    if not (out := args.out or project_folder(args.file)):
        raise InputError(f"{args.file} is no project's folder, so name one for it with --out.")
    result = label_into(out, args.file, Options.of(**keywords(args)))
    written = [*files(bool(result.summary["links"])), *[f"{ENCODER}/"] * bool(result.model.tuned)]
    print(f"{result}\nWrote {', '.join(written)} to {out}")
    return 0

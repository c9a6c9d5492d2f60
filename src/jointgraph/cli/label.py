"""`jointgraph label`."""

import argparse
from pathlib import Path
from typing import Any

from jointgraph.cli.flags import add_flags, keywords


def add_command(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "label",
        help="label the unlabeled rows of a table",
        description="Label a table's unlabeled rows, and say how far to trust the result. With no "
        "labels yet, rank the rows to label first. Run on an earlier predictions.csv, in its "
        "folder, it keeps that run's options.",
        epilog="example: jointgraph label tickets.csv --label label --out labeled",
    )
    parser.add_argument(
        "--out",
        required=True,
        type=Path,
        metavar="DIR",
        help="the folder for predictions.csv, report.html, model.npz and the other files",
    )
    add_flags(parser)
    parser.set_defaults(handler=run)


def run(args: argparse.Namespace) -> int:
    from jointgraph.labeling.label import label_table
    from jointgraph.labeling.output.folder import (
        check_not_in_review,
        check_outputs,
        files,
        table_path,
    )

    inputs = [args.file, table_path(args.file), args.vectors, args.classes, args.links]
    check_outputs(args.out, inputs + (args.labels or []), bool(args.links))
    check_not_in_review(args.out)
    result = label_table(args.file, **keywords(args), verbose=True)
    result.save(args.out)
    written = files(bool(result.summary["links"]))
    print(f"{result}\nWrote {', '.join(written)} to {args.out}")
    return 0

"""`jointgraph label`."""

import argparse
from pathlib import Path
from typing import Any

from jointgraph.cli.options import (
    add_accept,
    add_encoder_settings,
    add_input,
    add_links,
    add_text_source,
)

_COLUMN_OPTIONS = {
    "text": "a column of free text",
    "numeric": "a column of amounts",
    "category": "a column of categories or codes",
    "ignore": "a column not to learn from",
}
_PASSED_ON = (
    *("classes", "vectors", "encoder", "unlabeled_marker", "probabilities", "seed"),
    *("decimal", "sheet", "encoding", "encoder_prompt", "encoder_revision", "forget"),
    *("links", "id", "group", "labels", "find", "accept", "balanced", "image", "image_encoder"),
)


class _Once(argparse.Action):
    """Were the last to win, the column that was named first would silently become a feature."""

    def __call__(self, parser: Any, namespace: Any, value: Any, option: Any = None) -> None:
        if (first := getattr(namespace, self.dest)) is not None:
            parser.error(f"{option} takes one column, but is given twice: {first!r} and {value!r}")
        setattr(namespace, self.dest, value)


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
    add_options(parser)
    parser.set_defaults(handler=run)


def add_options(parser: argparse.ArgumentParser) -> None:
    """Add those that `review` takes too."""
    parser.add_argument(
        "--label",
        action=_Once,
        metavar="COL",
        help="the label column; empty means unlabeled",
    )
    parser.add_argument(
        "--unlabeled-marker", metavar="TEXT", help="a label that also means unlabeled, such as ?"
    )
    parser.add_argument(
        "--classes",
        type=Path,
        metavar="FILE",
        help="class names, one a line, as `name` or `name: description`; with --encoder they "
        "label rows without any example",
    )
    parser.add_argument(
        "--labels",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="more labels, such as a filled next-rows.xlsx, matched by id or row; can be repeated",
    )
    parser.add_argument(
        "--find",
        metavar="CLASS",
        help="rank the rows by this class, and estimate how many are left",
    )
    add_accept(parser)
    parser.add_argument(
        "--balanced", action=argparse.BooleanOptionalAction, help="weigh all classes alike"
    )
    add_links(
        parser,
        links="links between the rows: a table with two ids and perhaps a weight on each line",
        id="the column of the ids that --links and --labels name; it is never a feature",
    )
    parser.add_argument(
        "--group",
        action=_Once,
        metavar="COL",
        help="a column such as a patient's id, whose groups are held out whole; never a feature",
    )
    add_input(parser)
    add_text_source(
        parser,
        vectors="embed text with word2vec or GloVe vectors, not tf-idf",
        encoder="embed text with a sentence-transformers model (name or folder), not tf-idf",
    )
    add_encoder_settings(parser)
    parser.add_argument(
        "--image-encoder",
        metavar="NAME",
        help="the model for pictures, by name or folder (default: facebook/dinov2-small)",
    )
    parser.add_argument("--seed", type=_seed, help="the random seed (default: 0)")
    parser.add_argument(
        "--forget", action="store_true", help="do not keep the options of the run that wrote FILE"
    )
    columns = parser.add_argument_group(
        "columns", "A column's kind is told from its cells unless named here. Each can be repeated."
    )
    for kind, meaning in _COLUMN_OPTIONS.items():
        columns.add_argument(f"--{kind}", action="append", default=[], metavar="COL", help=meaning)
    columns.add_argument(
        "--image", action=_Once, metavar="COL", help="one column of paths to pictures"
    )


def keywords(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in ("label", *_COLUMN_OPTIONS, *_PASSED_ON)}


def _seed(typed: str) -> int:
    if not (typed.isdecimal() and int(typed) < 2**32):
        raise argparse.ArgumentTypeError(f"{typed!r} is not a whole number from 0 to 2^32 - 1")
    return int(typed)


def run(args: argparse.Namespace) -> int:
    from jointgraph.labeling.label import label_table
    from jointgraph.labeling.output.folder import (
        check_not_in_review,
        check_outputs,
        files,
        table_path,
    )

    inputs = [
        args.file,
        table_path(args.file),
        args.vectors,
        args.classes,
        args.links,
        *args.labels,
    ]
    check_outputs(args.out, inputs, bool(args.links))
    check_not_in_review(args.out)
    result = label_table(args.file, **keywords(args), verbose=True)
    result.save(args.out)
    written = files(bool(result.summary["links"]))
    print(f"{result}\nWrote {', '.join(written)} to {args.out}")
    return 0

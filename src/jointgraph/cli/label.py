"""`jointgraph label`."""

import argparse
from pathlib import Path
from typing import Any

from jointgraph.cli.options import add_encoder_settings, add_input, add_text_source

_COLUMN_OPTIONS = {
    "text": "a column of free text",
    "numeric": "a column of amounts",
    "category": "a column of categories or codes",
    "ignore": "a column not to learn from",
}


def add_command(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "label",
        help="label the unlabeled rows of a table",
        description="Label a table's unlabeled rows, and say how far to trust the result.",
        epilog="example: jointgraph label tickets.csv --label label --out labeled",
    )
    parser.add_argument(
        "--label", required=True, metavar="COL", help="the label column; empty means unlabeled"
    )
    parser.add_argument(
        "--out",
        required=True,
        type=Path,
        metavar="DIR",
        help="the folder for predictions.csv, report.html and model.npz",
    )
    parser.add_argument(
        "--unlabeled-marker", metavar="TEXT", help="a label that also means unlabeled, such as ?"
    )
    add_input(parser)
    add_text_source(
        parser,
        vectors="embed text with word2vec or GloVe vectors, not tf-idf",
        encoder="embed text with a sentence-transformers model (name or folder), not tf-idf",
    )
    add_encoder_settings(parser)
    parser.add_argument("--seed", type=_seed, default=0, help="the random seed (default: 0)")
    columns = parser.add_argument_group(
        "columns", "A column's kind is told from its cells unless named here. Each can be repeated."
    )
    for kind, meaning in _COLUMN_OPTIONS.items():
        columns.add_argument(f"--{kind}", action="append", default=[], metavar="COL", help=meaning)
    parser.set_defaults(handler=run)


def _seed(typed: str) -> int:
    if not (typed.isdecimal() and int(typed) < 2**32):
        raise argparse.ArgumentTypeError(f"{typed!r} is not a whole number from 0 to 2^32 - 1")
    return int(typed)


def run(args: argparse.Namespace) -> int:
    from jointgraph.features.column_kinds import choose_columns
    from jointgraph.labeling import folder, summary
    from jointgraph.labeling.notices import collected_warnings
    from jointgraph.tables.labels import read_labeled_table

    folder.check_outputs(args.out, [args.file, args.vectors])
    with collected_warnings() as warnings:
        data = read_labeled_table(
            args.file,
            args.label,
            sheet=args.sheet,
            unlabeled_marker=args.unlabeled_marker,
            decimal=args.decimal,
            encoding=args.encoding,
        )
        data.require_two_classes()
        named = {kind: getattr(args, kind) for kind in _COLUMN_OPTIONS}
        kinds = choose_columns(data.table, data.label, **named)
        print(summary.of_input(data, kinds))

        # scikit-learn loads only now, so that a slip in a name is reported at once.
        from jointgraph.labeling.outputs import write_outputs
        from jointgraph.labeling.task import label_table

        result = label_table(
            data,
            kinds,
            args.vectors,
            args.encoder,
            args.seed,
            args.encoder_prompt,
            args.encoder_revision,
        )
    write_outputs(result, warnings, args.out)
    print(summary.of_result(result, args.out))
    return 0

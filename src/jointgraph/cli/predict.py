"""`jointgraph predict`."""

import argparse
from pathlib import Path
from typing import Any

from jointgraph.cli.options import add_input, add_text_source


def add_command(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "predict",
        help="label new rows with a saved model",
        description="Label new rows with the model that `jointgraph label` saved.",
        epilog="example: jointgraph predict labeled new.csv --out new-labeled.csv",
    )
    parser.add_argument("model", type=Path, metavar="DIR", help="the --out folder of `label`")
    parser.add_argument(
        "--out", required=True, type=Path, metavar="FILE.csv", help="the file to write"
    )
    add_input(parser)
    add_text_source(
        parser,
        vectors="where the model's word vectors are, if they have moved",
        encoder="where the model's encoder is, if it has moved",
    )
    parser.set_defaults(handler=run)


def run(args: argparse.Namespace) -> int:
    from jointgraph.labeling.new_rows import predict_file

    rows = predict_file(
        args.model,
        args.file,
        args.out,
        sheet=args.sheet,
        decimal=args.decimal,
        vectors=args.vectors,
        encoder=args.encoder,
    )
    print(f"Wrote {rows:,} predictions to {args.out}")
    return 0

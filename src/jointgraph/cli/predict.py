"""`jointgraph predict`."""

import argparse
from pathlib import Path
from typing import Any

from jointgraph.cli.flags import add_flags, keywords
from jointgraph.errors import InputError
from jointgraph.labeling.reading.options import Options

_NOT_CSV = {".xlsx", ".xls", ".parquet", ".json", ".jsonl", ".tsv", ".npz", ".html"}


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
    add_flags(
        parser,
        ["accept", "probabilities", "sheet", "encoding", "decimal", "link_columns"],
        links="links between the new rows and the fitted ones, by id",
        id="the column of the new rows' ids, if it has another name than in the fitted table",
        vectors="where the model's word vectors are, if they have moved",
        encoder="where the model's encoder is, if it has moved",
        image_encoder="where the model's image encoder is, if it has moved",
    )
    parser.set_defaults(handler=run)


def run(args: argparse.Namespace) -> int:
    from jointgraph.labeling.new_rows import NewRows
    from jointgraph.labeling.output.folder import check_output, files, write_whole
    from jointgraph.labeling.output.new_file import write_predictions
    from jointgraph.labeling.output.sentences import of_new_rows
    from jointgraph.labeling.store.model_file import load

    folder = args.model.parent if args.model.is_file() else args.model
    saved = [folder / name for name in files(has_links=True)]
    check_output(args.out, [args.file, args.vectors, args.links, *saved])
    if args.out.suffix.lower() in _NOT_CSV:
        name = args.out.with_suffix(".csv")
        raise InputError(f"The predictions are CSV, so name the file {name}.")
    options = Options.of(**keywords(args))
    model = load(
        args.model, vectors=args.vectors, encoder=args.encoder, image_encoder=args.image_encoder
    )
    reading = {"sheet": args.sheet, "decimal": options.decimal, "encoding": args.encoding}
    new_rows = NewRows(model, options)
    parts = model.read(args.file, args.id, whole=args.links is not None, **reading)
    with write_whole(args.out) as partial:
        rows, accepted, expected = write_predictions(
            partial, new_rows, parts, bool(args.probabilities)
        )
    print(f"Wrote {rows:,} predictions to {args.out}")
    print(of_new_rows(expected, bool(model.separator)))
    if accepted:
        print(f"{accepted:,} of them can go unchecked: see prediction_accepted")
    return 0

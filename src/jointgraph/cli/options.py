"""The options that `label` and `predict` share."""

import argparse
from pathlib import Path

_DECIMAL_MARKS = {"point": ".", ".": ".", "comma": ",", ",": ","}


def add_input(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="a table: CSV, TSV, a workbook, JSON or Parquet; or a folder of pictures",
    )
    parser.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    parser.add_argument(
        "--decimal",
        type=_decimal_mark,
        metavar="{point,comma}",
        help="the decimal mark, where the file does not show it",
    )
    parser.add_argument(
        "--encoding", metavar="NAME", help="a text file's encoding, such as cp1250, if not detected"
    )
    parser.add_argument(
        "--probabilities",
        action=argparse.BooleanOptionalAction,
        help="add a column with each class's probability",
    )
    parser.add_argument("--quiet", action="store_true", help="show no notices and no progress")


def add_accept(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--accept",
        type=float,
        metavar="P",
        help="mark the rows that can go unchecked, since a share P of them, such as 0.95, is right",
    )


def add_links(parser: argparse.ArgumentParser, links: str, id: str) -> None:
    parser.add_argument("--links", type=Path, metavar="FILE", help=links)
    parser.add_argument("--id", metavar="COL", help=id)


def add_text_source(parser: argparse.ArgumentParser, vectors: str, encoder: str) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--vectors", type=Path, metavar="FILE", help=vectors)
    source.add_argument("--encoder", metavar="NAME", help=encoder)


def add_encoder_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoder-prompt", metavar="TEXT", help="goes before each text; e5 needs 'query: '"
    )
    parser.add_argument(
        "--encoder-revision", metavar="COMMIT", help="the encoder's commit or tag on the hub"
    )


def _decimal_mark(typed: str) -> str:
    if typed not in _DECIMAL_MARKS:
        raise argparse.ArgumentTypeError(f"choose point or comma, not {typed!r}")
    return _DECIMAL_MARKS[typed]

"""Make the commands' flags from the options."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from jointgraph.labeling.reading.options import USAGES

TABLE = "a table: CSV, TSV, a workbook, JSON or Parquet; or a folder of pictures"


class _Once(argparse.Action):
    """Were the last to win, the column that was named first would silently become a feature."""

    def __call__(self, parser: Any, namespace: Any, value: Any, option: Any = None) -> None:
        if (first := getattr(namespace, self.dest)) is not None:
            parser.error(f"{option} takes one column, but is given twice: {first!r} and {value!r}")
        setattr(namespace, self.dest, value)


def add_flags(parser: argparse.ArgumentParser, names: Iterable[str] = USAGES, **helps: str) -> None:
    """Add the table and the named options. `helps` add options that mean something else here."""
    parser.add_argument("file", type=Path, metavar="FILE", help=TABLE)
    for name in [*names, *helps]:
        value, help, _, repeats, _ = USAGES[name]
        kind: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
        if value:
            kind = {"action": "append" if repeats else _Once if value == "COL" else "store"}
            kind |= {
                "metavar": value,
                "type": {"FILE": Path, "P": float, "SHARE": float}.get(value, str),
            }
        help = helps.get(name, help) + " (can be repeated)" * repeats
        parser.add_argument(f"--{name.replace('_', '-')}", help=help, **kind)
    parser.add_argument("--quiet", action="store_true", help="show no notices and no progress")


def keywords(args: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(args).items() if name in USAGES}

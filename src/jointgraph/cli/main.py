"""Parse the command line, run one command, and turn errors into messages."""

import argparse
import atexit
import gc
import sys
from collections.abc import Sequence

from jointgraph import __version__
from jointgraph.cli import label, predict, review, workflow
from jointgraph.cli.console import console
from jointgraph.errors import InputError, NotConvergedError


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="jointgraph",
        description="Learn a representation and a graph from a few labels, then label the rest.",
    )
    parser.add_argument("--version", action="version", version=f"jointgraph {__version__}")
    parser.set_defaults(quiet=False)
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    label.add_command(subparsers)
    review.add_command(subparsers)
    predict.add_command(subparsers)
    workflow.add_commands(subparsers)
    return parser


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    # Whatever follows `run` is Snakemake's, --help included, so argparse must not see it.
    if argv and argv[0] == "run":
        args = build_parser().parse_args(argv[:1])
        args.snakemake_args = list(argv[1:])
        return args
    return build_parser().parse_args(argv)


def main(argv: Sequence[str] | None = None) -> int:
    """Return the exit code: 0 for success, 2 for input that cannot be used, 1 for a failure."""
    args = parse_arguments(sys.argv[1:] if argv is None else argv)
    # Searching a table's millions of cells for garbage takes long, and is no use at the end.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    with console(args.quiet):
        try:
            return args.handler(args)
        except InputError as error:
            return _fail(str(error), 2)
        except OSError as error:
            return _fail(f"{error.strerror}: {error.filename}" if error.filename else str(error), 1)
        except NotConvergedError as error:
            return _fail(str(error), 1)
        except MemoryError:
            return _fail("out of memory. Use fewer rows or columns, or a larger machine.", 1)
        except KeyboardInterrupt:
            return _fail("interrupted", 130)


def _fail(message: str, code: int) -> int:
    print(f"error: {message}", file=sys.stderr)
    return code

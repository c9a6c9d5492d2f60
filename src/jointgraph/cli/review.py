"""`jointgraph review`."""

import argparse
import webbrowser
from pathlib import Path
from threading import Thread
from typing import Any

from jointgraph.cli.flags import add_flags, keywords
from jointgraph.labeling.reading.options import Options


def add_command(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "review",
        help="label rows in the browser",
        description="Open a page on this machine, to label rows one by one while the model learns. "
        "FILE is the --out folder of `label`, or a table, which needs no label column yet.",
        epilog="example: jointgraph review labeled",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="the folder for a table's labels and results (default: its name, with -labeled)",
    )
    parser.add_argument("--port", type=_port, default=0, help="the port (default: a free one)")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    add_flags(parser)
    parser.set_defaults(handler=run)


def _port(typed: str) -> int:
    if not (typed.isdecimal() and int(typed) < 2**16):
        raise argparse.ArgumentTypeError(f"{typed!r} is not a whole number from 0 to 65535")
    return int(typed)


def run(args: argparse.Namespace) -> int:
    from jointgraph.review.opening import opened_review
    from jointgraph.review.server import listening, page_server

    with (
        listening(args.port) as socket,
        opened_review(args.file, args.out, Options.of(**keywords(args))) as state,
    ):
        server, address, one_time_address = page_server(state, socket)
        print(f"Label at {address}\nEach label is saved in {state.folder} at once. Ctrl-C stops.")
        if not args.no_browser:  # some browsers' commands return only when they are closed
            Thread(target=webbrowser.open, args=[one_time_address], daemon=True).start()
        server.serve_forever()
        print("\nBringing the folder up to date. Your labels are safe, even if you stop this.")
    print(f"Saved in {state.folder}")
    return 0

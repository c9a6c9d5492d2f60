"""Say what a fit is doing."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter

logger = logging.getLogger(__name__)


class _Printer(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.start = perf_counter()

    def show(self, message: str) -> None:
        print(f"[{perf_counter() - self.start:6.1f} s] {message}", file=sys.stderr, flush=True)

    def emit(self, record: logging.LogRecord) -> None:
        self.show(f"  {record.getMessage()}")


@contextmanager
def progress(verbose: bool) -> Iterator[Callable[[str], None]]:
    """Yield a function that logs a stage, or prints it and the graph builders' own progress."""
    if not verbose:
        yield logger.debug
        return
    printer, graphs = _Printer(), logging.getLogger("jointgraph.graphs.threads")
    level = graphs.level
    graphs.addHandler(printer)
    graphs.setLevel(logging.INFO)
    try:
        yield printer.show
    finally:
        graphs.setLevel(level)
        graphs.removeHandler(printer)

"""Say what a fit is doing."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import perf_counter

STAGES = logging.getLogger("jointgraph.methods.committee")
_GRAPHS = logging.getLogger("jointgraph.threads")


class _Printer(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.start = perf_counter()

    def emit(self, record: logging.LogRecord) -> None:
        message = "  " * (record.name == _GRAPHS.name) + record.getMessage()
        print(f"[{perf_counter() - self.start:6.1f} s] {message}", file=sys.stderr, flush=True)


@contextmanager
def progress(verbose: bool) -> Iterator[None]:
    """Print a fit's stages, and the graph builders' own progress."""
    with ExitStack() as stack:
        printer = _Printer()
        for logger in [STAGES, _GRAPHS] if verbose else []:
            stack.callback(logger.setLevel, logger.level)
            stack.callback(logger.removeHandler, printer)
            logger.addHandler(printer)
            logger.setLevel(logging.DEBUG)
        yield

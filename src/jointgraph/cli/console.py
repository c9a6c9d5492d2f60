"""Show the library's notices, progress and warnings on standard error."""

import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

_SILENCE = 2.0
_LEVELS = {
    "jointgraph": logging.INFO,
    "jointgraph.methods.committee": logging.DEBUG,
    "jointgraph.graphs": logging.WARNING,  # it has a notice for each graph of each fold
}
_PREFIXES = {logging.DEBUG: "      ", logging.WARNING: "warning: "}


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _PREFIXES.get(record.levelno, "") + record.getMessage()


class _Throttle(logging.Filter):
    """Let a stage of the fit through only after some seconds of silence."""

    def __init__(self) -> None:
        super().__init__()
        self.last_shown = monotonic()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.INFO and monotonic() - self.last_shown < _SILENCE:
            return False
        self.last_shown = monotonic()
        return True


@contextmanager
def console(quiet: bool) -> Iterator[None]:
    # A class name that the terminal cannot encode is no reason to stop.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    if quiet:  # the hub and transformers read this as they are imported
        os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    handler.addFilter(_Throttle())
    loggers = {logging.getLogger(name): level for name, level in _LEVELS.items()}
    before = {logger: logger.level for logger in loggers}
    for logger, level in loggers.items():
        logger.setLevel(logging.WARNING if quiet else level)
    logging.getLogger("jointgraph").addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger("jointgraph").removeHandler(handler)
        for logger, level in before.items():
            logger.setLevel(level)

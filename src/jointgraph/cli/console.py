"""Show the library's notices, progress and warnings on standard error."""

import io
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

_SILENCE = 2.0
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
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    handler.addFilter(_Throttle())
    library, stages = map(logging.getLogger, ("jointgraph", "jointgraph.estimator.progress"))
    levels = library.level, stages.level
    library.addHandler(handler)
    library.setLevel(logging.WARNING if quiet else logging.INFO)
    stages.setLevel(logging.WARNING if quiet else logging.DEBUG)
    try:
        yield
    finally:
        library.removeHandler(handler)
        library.setLevel(levels[0])
        stages.setLevel(levels[1])

"""Keep the warnings of a run, so that its report can repeat them."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _Collector(logging.Handler):
    def __init__(self, echo: bool) -> None:
        super().__init__(logging.WARNING)
        self.echo, self.thread = echo, threading.get_ident()
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self.thread:
            self.messages.append(record.getMessage())
            if self.echo and logging.lastResort:
                logging.lastResort.handle(record)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    logger = logging.getLogger("jointgraph")
    # Python prints warnings only while there is no handler, and this one must not silence them.
    collector = _Collector(echo=not logger.hasHandlers())
    logger.addHandler(collector)
    try:
        yield collector.messages
    finally:
        logger.removeHandler(collector)

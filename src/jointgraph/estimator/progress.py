"""Say what a fit is doing."""

import logging
import sys
from collections.abc import Callable
from time import perf_counter

logger = logging.getLogger(__name__)


def announcer(verbose: bool) -> Callable[[str], None]:
    """Return a function that logs each stage, and with `verbose` prints it to stderr too."""
    start = perf_counter()

    def announce(stage: str) -> None:
        logger.debug(stage)
        if verbose:
            print(f"[{perf_counter() - start:6.1f} s] {stage}", file=sys.stderr, flush=True)

    return announce

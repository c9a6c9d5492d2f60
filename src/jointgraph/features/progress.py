"""The progress bar of a pretrained network's work."""

import logging
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

log = logging.getLogger(__name__)


def progress(task: str, total: int, items: Iterable[Any] | None = None, quiet: bool = False) -> Any:
    """It shows on a terminal, if the log is read and the work is more than a batch."""
    quiet = quiet or total < 33 or not log.isEnabledFor(logging.INFO)
    return tqdm(items, task, total, disable=quiet or None)

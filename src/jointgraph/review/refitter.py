"""Run refits in another process, one after another, so that labeling never waits for one."""

import logging
import multiprocessing
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from jointgraph.errors import InputError
from jointgraph.labeling.journal import Journal
from jointgraph.review import worker

log = logging.getLogger(__name__)

BATCH = 10
"""New labels that start a refit."""


class Refitter:
    def __init__(self, journal: Journal, options: dict[str, Any], known: str) -> None:
        """`known` is the digest of the predictions. `options` hold until a save stores them."""
        self.suggestions: worker.Suggestions | None = None
        self.fault: str | None = None
        self.notices: list[str] = []
        self._journal, self._options, self._known = journal, options, known
        self._folder: Path = journal.folder
        self._tried = 0
        self._thread, self._process = ThreadPoolExecutor(1), _new_process()
        self.is_busy = True
        self._thread.submit(self._round, lambda: True)

    def after_label(self) -> None:
        self._thread.submit(self._round, lambda: self._untried >= BATCH)

    def finish(self) -> None:
        """Wait until the folder holds every label."""
        self._thread.submit(self._round, lambda: self._is_unsaved).result()
        if self.fault and self._is_unsaved:
            raise InputError(f"{self.fault} No label is lost: the next review or `label` has them.")

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
        for process in multiprocessing.active_children():
            process.kill()
        self._process.shutdown(cancel_futures=True)

    @property
    def _untried(self) -> int:
        return len(self._journal.entries) - self._tried

    @property
    def _is_unsaved(self) -> bool:
        return bool(self._journal.entries or self._options)

    def _round(self, is_due: Callable[[], bool]) -> None:
        if not is_due():
            return
        self.is_busy = True
        self._tried, is_unsaved = len(self._journal.entries), self._is_unsaved
        try:
            self.suggestions = self._run(worker.refit, self._options)
            if is_unsaved:
                self._known, warnings = self._run(worker.save)
                for warning in warnings:
                    log.warning("%s", warning)
                self.notices += warnings
                self._journal.forget(self._tried)
                self._tried, self._options = 0, {}
            self.fault = None
        except BrokenExecutor:
            self.fault = "The fit was stopped, perhaps for lack of memory."
            self._process = _new_process()
        except Exception as error:  # whatever it is, the page goes on taking labels and shows it
            self.fault = str(error) or type(error).__name__
        self.is_busy = False

    def _run(self, step: Callable[..., Any], *arguments: Any) -> Any:
        return self._process.submit(step, self._folder, *arguments, self._known).result()


def _new_process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), worker.start)

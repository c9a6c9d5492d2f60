"""Run refits in another process, one after another, so that labeling never waits for one."""

import logging
import multiprocessing
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Timer

from jointgraph.errors import InputError
from jointgraph.labeling.reading.options import Options
from jointgraph.review import worker

log = logging.getLogger(__name__)

BATCH = 10
"""New labels and skips that start a refit."""
PAUSE = 10.0
"""After so many seconds with no other, fewer do."""


class Refitter:
    def __init__(self, folder: Path, options: Options) -> None:
        self.suggestions: worker.Suggestions | None = None
        self.fault: str | None = None
        self.notices: list[str] = []
        self._folder, self._options = folder, options
        self._steps, self._tried, self._saved = 0, -1, -1
        """The page's labels and skips: all, and those before the last refit and the last save."""
        self._thread, self._process = ThreadPoolExecutor(1), _new_process()
        self.is_tuning, self._may_tune = False, True
        self.is_busy, self._pause = True, Timer(0, self._catch_up)
        self._catch_up()

    @property
    def is_saved(self) -> bool:
        """Whether the folder's exports show every label."""
        return self._saved == self._steps

    def after_step(self, is_urgent: bool = False) -> None:
        self._steps += 1
        self._thread.submit(self._round, lambda: self._steps - self._tried >= BATCH)
        self._pause.cancel()
        self._pause = Timer(0 if is_urgent else PAUSE, self._catch_up)
        self._pause.start()

    def finish(self) -> None:
        """Wait until the folder's exports show every label that has been given."""
        steps = self._steps
        self._thread.submit(self._round, lambda: self._saved < steps).result()
        if self._saved < steps:
            raise InputError(f"{self.fault} No label is lost: the next review or `label` has them.")

    def _catch_up(self) -> None:
        with suppress(RuntimeError):  # it was closed just now
            self._thread.submit(self._round, lambda: self._tried < self._steps)

    def close(self) -> None:
        self._pause.cancel()
        self._thread.shutdown(wait=False, cancel_futures=True)
        for process in multiprocessing.active_children():
            process.kill()
        self._process.shutdown(cancel_futures=True)

    def _tune(self) -> None:
        """Train beside the refits. They use the last encoder meanwhile, or none."""

        def report(training: Future[None]) -> None:
            with suppress(RuntimeError):  # it was closed just now
                self._thread.submit(self._after_tuning, training)

        if self._may_tune and self.suggestions and self.suggestions.awaits_tuning:
            self.is_tuning, self._may_tune, trainer = True, False, _new_process()
            trainer.submit(worker.tune, self._folder, self._options).add_done_callback(report)
            trainer.shutdown(wait=False)  # it ends with this training, and frees its memory

    def _after_tuning(self, training: Future[None]) -> None:
        self.is_tuning = False
        if error := training.exception():
            self.notices.append(f"The encoder's training failed, and is not tried again: {error}")
        else:
            self._may_tune = True
            self._round(lambda: True)

    def _round(self, is_due: Callable[[], bool]) -> None:
        if not is_due():
            return
        self.is_busy = True
        self._tried = self._steps
        try:
            warnings = None
            while warnings is None:
                self.suggestions = self._process.submit(
                    worker.refit, self._folder, self._options
                ).result()
                warnings = self._process.submit(worker.save, self._folder).result()
            for warning in warnings:
                log.warning("%s", warning)
            self.notices += warnings
            self._saved, self.fault = self._tried, None
            self._tune()
        except BrokenExecutor:
            self.fault = "The fit was stopped, perhaps for lack of memory."
            self._process = _new_process()
        except Exception as error:  # whatever it is, the page goes on taking labels and shows it
            self.fault = str(error) or type(error).__name__
        self.is_busy = False


def _new_process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), worker.start)

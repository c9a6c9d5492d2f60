"""Run a workflow script's `main` as a job: arguments in, log kept, cause of failure shown."""

import argparse
import errno
import inspect
import json
import logging
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from jointgraph.errors import InputError, NotConvergedError
from jointgraph.study.entries import peak_mb, working_seconds

logger = logging.getLogger("jointgraph")


def run(script: str, *words: str) -> int:
    """Run a script of workflow/scripts/, and return the job's exit status."""
    main = import_module(f"scripts.{script}").main
    arguments = _parse(main, words)
    log = arguments.pop("log")
    started = working_seconds()
    try:
        logging.basicConfig(filename=log, filemode="w", format="%(levelname)s %(message)s")
        logging.captureWarnings(True)
        logging.raiseExceptions = False  # a full disk should give one message, not one a line
        logger.setLevel(logging.INFO)
        _show_readers_warnings()
        main(**arguments)
    except Exception as error:
        foreseen = isinstance(error, InputError | NotConvergedError)
        cause = str(error) if foreseen else f"{_explain(error)} (traceback in {log})"
        message = " ".join([cause, *getattr(error, "__notes__", [])])
        logger.error("%s", message, exc_info=not foreseen)
        print(f"Error: {message}", file=sys.stderr)
        return 1
    logger.info("Worked for %.3f s of CPU time, in %d MiB.", working_seconds() - started, peak_mb())
    return 0


def _show_readers_warnings() -> None:
    """Nobody opens the log of a job that succeeded, and these say what a file lost."""
    console = logging.StreamHandler()
    console.setLevel(logging.WARNING)
    console.setFormatter(logging.Formatter("Warning: %(message)s"))
    logging.getLogger("jointgraph.tables").addHandler(console)


def _parse(main: Callable[..., None], words: tuple[str, ...]) -> dict[str, Any]:
    """Give `main` an option for each parameter: a Path, a list of them, or else JSON."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--log", type=Path, required=True)
    for name, parameter in inspect.signature(main).parameters.items():
        if parameter.annotation == list[Path]:
            parser.add_argument(f"--{name}", type=Path, nargs="*", required=True)
        else:
            kind = Path if parameter.annotation is Path else json.loads
            parser.add_argument(f"--{name}", type=kind, required=True)
    return vars(parser.parse_args(words))


def _explain(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full. Free some space, then run the same command again."
    return f"{type(error).__name__}: {error}"

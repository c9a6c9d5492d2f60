"""Run a workflow script's `main` as a job: arguments in, log kept, cause of failure shown."""

import argparse
import errno
import inspect
import json
import logging
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jointgraph.errors import InputError, NotConvergedError
from jointgraph.study import entries

Spec = dict[str, Any]

logger = logging.getLogger("jointgraph")


def run(main: Callable[..., None]) -> None:
    """Give `main` an option for each parameter: a Path, a list of them, or else JSON."""
    arguments = _parse(main)
    log = arguments.pop("log")
    started = time.perf_counter()
    try:
        logging.basicConfig(filename=log, filemode="w", format="%(levelname)s %(message)s")
        logging.captureWarnings(True)
        logging.raiseExceptions = False  # a full disk should give one message, not one a line
        logger.setLevel(logging.INFO)
        main(**arguments)
    except (InputError, NotConvergedError) as error:
        logger.error("%s", error)
        sys.exit(f"Error: {error}")
    except Exception as error:
        logger.exception("The job failed.")
        sys.exit(f"Error: {_explain(error)} (traceback in {log})")
    logger.info("Worked for %.3f s.", time.perf_counter() - started - sum(entries.import_seconds))


def _parse(main: Callable[..., None]) -> dict[str, Any]:
    parser = argparse.ArgumentParser(description=main.__doc__)
    parser.add_argument("--log", type=Path, required=True)
    for name, parameter in inspect.signature(main).parameters.items():
        if parameter.annotation == list[Path]:
            parser.add_argument(f"--{name}", type=Path, nargs="*", required=True)
        else:
            kind = Path if parameter.annotation is Path else json.loads
            parser.add_argument(f"--{name}", type=kind, required=True)
    return vars(parser.parse_args())


def _explain(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full. Free some space, then run the same command again."
    return f"{type(error).__name__}: {error}"

"""All that relies on what Snakemake does not document. If it is absent, only comfort is lost."""

import fcntl
import os
import socket
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from typing import Any


def _read(workflow: Any, attribute: str, otherwise: Any) -> Any:
    try:
        return attrgetter(attribute)(workflow)
    except AttributeError:
        return otherwise


def is_module(workflow: Any) -> bool:
    """Tell whether another workflow is importing this one."""
    return _read(workflow, "modifier.base_snakefile", None) is not None


def snakefile_folder(workflow: Any) -> Path | None:
    """Return the folder of the file that Snakemake is reading, if it lies on this machine."""
    folder = _read(workflow, "current_basedir.path", None)
    return Path(folder) if folder and Path(folder).is_absolute() else None


def given_config_files(workflow: Any) -> list[Path]:
    return list(map(Path, _read(workflow, "configfiles", [])))


def given_values(workflow: Any) -> dict[str, Any]:
    """Return what follows --config."""
    return dict(_read(workflow, "config_settings.config", {}))


def rule_names(workflow: Any) -> set[str]:
    return {rule.name for rule in _read(workflow, "rules", [])}


def default_resources(workflow: Any) -> dict[str, Any]:
    """Return those of the profile's that are plain values, such as a partition."""
    with suppress(AttributeError):
        defaults = workflow.resource_settings._parsed_default_resources
        return {name: each.value for name, each in defaults.items() if not each.is_evaluable()}
    return {}


def uses_conda(workflow: Any) -> bool:
    methods = _read(workflow, "deployment_settings.deployment_method", [])
    return any("conda" in str(method).lower() for method in methods)


def runs_jobs_in_this_python(workflow: Any) -> bool:
    """False on a cluster, under conda or in a container, and where it cannot be told."""
    deployed = _read(workflow, "deployment_settings.deployment_method", True)
    return _read(workflow, "local_exec", False) and not deployed


def drop_rate_limiter(workflow: Any) -> None:
    """Snakemake 9.27's limiter starts an everlasting timer with each job, until they fill a core.

    Its default, 100 jobs a second, limits nothing here. A stricter one is kept.
    """
    with suppress(AttributeError):
        rate = workflow.scheduling_settings.max_jobs_per_timespan
        if rate.max_jobs / rate.timespan >= 100:
            workflow.scheduler.job_rate_limiter = None


def hold_locks(workflow: Any) -> None:
    """Mark this run's locks as ours, and as alive for as long as its process is."""
    for lock in map(Path, _read(workflow, "persistence._lockfile", {}).values()):
        with suppress(OSError):  # a file system without locks or links, or a full one
            fcntl.flock(os.open(lock, os.O_RDWR), fcntl.LOCK_EX)  # open until the process ends
            _marks().mkdir(parents=True, exist_ok=True)
            os.link(lock, _marks() / f"{os.getpid()}-{lock.name}")


def clear_stale_locks(workflow: Any) -> None:
    """Remove the locks that a run of ours on this host has left behind, and no others.

    Other hosts may not see whether a run is alive, so theirs still need Snakemake's `--unlock`.
    """
    if not _read(workflow, "is_main_process", False):
        return
    for mark in _marks().glob("*.lock"):
        with suppress(OSError), mark.open("r+b") as held:
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
            lock = Path(".snakemake/locks", mark.name.partition("-")[2])
            if lock.exists() and lock.samefile(mark):
                lock.unlink()
            mark.unlink()


def _marks() -> Path:
    return Path(".snakemake/jointgraph", socket.gethostname())

"""Clear the lock that a killed Snakemake leaves, so that the same command can go on."""

import fcntl
import os
import shutil
import socket
from contextlib import suppress
from pathlib import Path


def clear_stale_lock(state: Path) -> None:
    """Remove Snakemake's locks if every run that set one was on this host and has ended.

    Each run holds a shared lock of the operating system, which ends with its process. Other
    hosts may not see that lock, so a folder that they share still needs Snakemake's
    `--unlock`.
    """
    locks, host = state / "locks", socket.gethostname()
    with suppress(OSError):  # a file system without locks, or a full one
        (hosts := state / "hosts").mkdir(parents=True, exist_ok=True)
        held = os.open(hosts / host, os.O_RDWR | os.O_CREAT)  # open until the process ends
        with suppress(BlockingIOError):
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if [path.name for path in hosts.iterdir()] == [host]:
                shutil.rmtree(locks, ignore_errors=True)
                locks.mkdir()
        fcntl.flock(held, fcntl.LOCK_SH)

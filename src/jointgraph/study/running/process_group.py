"""End a process with all its children, when it ends or when whoever waits for it does."""

import atexit
import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

# A process of its own, since one that gets SIGKILL can tidy nothing up, and a shell, since it
# starts in a millisecond. It waits for its input to close. Then the group has a second after
# SIGTERM, in which joblib and multiprocessing free their shared memory.
_GUARD = """
exec >/dev/null 2>&1
trap '' HUP INT TERM
read group || exit
read _
signal=TERM tries=100
while [ $((tries -= 1)) -gt 0 ]; do
    kill -s $signal -- -$group || exit
    signal=0
    sleep 0.01
done
kill -s KILL -- -$group
"""


@contextmanager
def guarded() -> Iterator[int]:
    """Yield a pipe for `lead_group`. That group ends with this block, or with this process."""
    guards_end, pipe = os.pipe()
    as_input = [(os.POSIX_SPAWN_DUP2, guards_end, 0)]
    guard = os.posix_spawn(
        "/bin/sh", ["sh", "-c", _GUARD], os.environ, file_actions=as_input, setpgroup=0
    )
    os.close(guards_end)
    owner = os.getpid()
    try:
        yield pipe
    finally:
        if os.getpid() == owner:  # and not a fork on its way out
            os.close(pipe)
            os.waitpid(guard, 0)


def lead_group(pipe: int) -> None:
    """In a fork: start a group, which this process's children join, and name it to the guard."""
    os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.write(pipe, b"%d\n" % os.getpid())
    os.close(pipe)


def run_in_fork(arguments: list[str], pipe: int) -> int:
    """Return the exit status of a job that imports its libraries itself."""
    if (job := os.fork()) == 0:
        status = become_job(arguments, pipe)
        atexit.register(_end_children)
        sys.exit(status)  # Python's own exit closes a method's files, and runs its exit handlers
    status = os.waitstatus_to_exitcode(os.waitpid(job, 0)[1])
    return status if status >= 0 else killed()


def _end_children() -> None:
    """Python would wait for these at its exit."""
    for child in import_module("multiprocessing").active_children():
        child.kill()


def become_job(arguments: list[str], pipe: int) -> int:
    """In a fork: run a job as the leader of a group, and return its exit status."""
    lead_group(pipe)
    # Or joblib and multiprocessing would call the memory that they free after the job a leak.
    filters = os.environ.get("PYTHONWARNINGS", "")
    os.environ["PYTHONWARNINGS"] = f"{filters},ignore:resource_tracker".lstrip(",")
    try:
        status = import_module("jointgraph.study.running.runner").run(*arguments)
    except BaseException:
        traceback.print_exc()
        status = 1
    with suppress(OSError):
        sys.stdout.flush()
    return status


def killed() -> int:
    print("Error: The job was killed. It may have run out of memory.", file=sys.stderr)
    return 1

"""Spare local jobs their imports, which take longer than most jobs' work.

One server holds the libraries that earlier jobs imported, and forks for each job. A job still has
a process of its own, which ends when the job's command does. With no server, a job runs by itself.
"""

import json
import os
import signal
import socket
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module

from jointgraph.study.running.process_group import become_job, killed

ADDRESS = "JOINTGRAPH_PRELOAD"
SAFE_TO_FORK = {"jointgraph", "numba", "numpy", "scipy", "sklearn", "torch", "pandas", "matplotlib"}
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMEXPR")}
ONE_THREAD["VECLIB_MAXIMUM_THREADS"] = "1"  # Apple's Accelerate


def start_server() -> None:
    """Start a server that ends with this process, and name it in the environment."""
    import subprocess
    import tempfile

    with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:
        address = f"{tempfile.mkdtemp(prefix='jointgraph-')}/socket"  # only this user may enter
        listener.bind(address)
        listener.listen()
        lifeline, _open_until_exit = os.pipe()
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(listener.fileno())],
            stdin=lifeline,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[listener.fileno()],
            env=os.environ | ONE_THREAD,
            start_new_session=True,  # so that it tidies up after a signal to the study
        )
        os.environ[ADDRESS] = address


def run_on_server(arguments: list[str], guard: int) -> int | None:
    """Return the job's exit status, or None if no server took it."""
    if ADDRESS not in os.environ or os.environ.get("OMP_NUM_THREADS") != "1":
        return None
    job = {"arguments": arguments, "path": sys.path, "environment": dict(os.environ)}
    with socket.socket(socket.AF_UNIX) as server:
        try:
            server.connect(os.environ[ADDRESS])
            socket.send_fds(server, [b"\n"], [1, 2, guard])
            server.sendall(json.dumps(job).encode() + b"\n")
        except OSError:
            return None
        with suppress(ConnectionError):
            if status := server.recv(1):
                return status[0]
    return killed()


def _serve(listener: socket.socket) -> None:
    import gc
    import select
    import shutil
    from pathlib import Path

    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # which leaves no zombies
    folder = Path(listener.getsockname()).parent
    try:
        with (folder / "imported").open("a") as log, (folder / "imported").open() as imported:
            while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
                for module in imported.read().split():
                    with suppress(Exception):  # a job that needs it will report the cause
                        import_module(module)
                if "numba" in sys.modules:
                    _load_compiled_loops()
                gc.freeze()  # or each job's collector would copy the libraries' pages
                with listener.accept()[0] as client:
                    if os.fork() == 0:
                        try:
                            listener.close()
                            _work(client, log.fileno())
                        finally:
                            os._exit(1)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@cache
def _load_compiled_loops() -> None:
    """numba loads a loop at its first call, and takes a third of a second over a job's loops."""
    with suppress(Exception):  # a job that needs them will report the cause
        import numpy as np

        from jointgraph import learn_graph, spread_labels

        points = np.random.default_rng(0).normal(size=(50, 2))
        spread_labels(learn_graph(points, beta=1e-3), np.arange(50) % 2)


def _work(client: socket.socket, log: int) -> None:
    """In a fork: become the client's job, then report the imports and the exit status."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.register_at_fork(after_in_child=client.close)  # or a child would hide the job's death
    *streams, guard = socket.recv_fds(client, 1, 3)[1]
    for target, stream in enumerate(streams, start=1):
        os.dup2(stream, target)
    job = json.loads(client.makefile().readline())
    os.environ.update(job["environment"])
    sys.path[:] = job["path"]
    # A new process would not repeat its siblings' unseeded random numbers.
    for generator in ("numpy.random", "torch.random"):
        if generator in sys.modules:
            sys.modules[generator].seed()
    preloaded = set(sys.modules)
    status = become_job(job["arguments"], guard)
    new = [m for m in list(sys.modules) if m not in preloaded and m.split(".")[0] in SAFE_TO_FORK]
    with suppress(OSError):
        os.write(log, "".join(f"{module}\n" for module in new).encode())
    client.sendall(bytes([status]))


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))

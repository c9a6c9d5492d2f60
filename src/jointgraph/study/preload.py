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

ADDRESS = "JOINTGRAPH_PRELOAD"
SAFE_TO_FORK = {"jointgraph", "numba", "numpy", "scipy", "sklearn", "torch", "pandas", "matplotlib"}
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMEXPR")}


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
        )
        os.environ[ADDRESS] = address


def run_on_server(arguments: list[str]) -> int | None:
    """Return the job's exit status, or None if no server took it."""
    if ADDRESS not in os.environ or os.environ.get("OMP_NUM_THREADS") != "1":
        return None
    job = {"arguments": arguments, "path": sys.path, "environment": dict(os.environ)}
    with socket.socket(socket.AF_UNIX) as server:
        try:
            server.connect(os.environ[ADDRESS])
            socket.send_fds(server, [b"\n"], [1, 2])
            server.sendall(json.dumps(job).encode() + b"\n")
        except OSError:
            return None
        with suppress(ConnectionError):
            if status := server.recv(1):
                return status[0]
    print("Error: The job was killed. It may have run out of memory.", file=sys.stderr)
    return 1


def _serve(listener: socket.socket) -> None:
    import gc
    import select
    import shutil
    from pathlib import Path

    signal.signal(signal.SIGINT, signal.SIG_IGN)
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
    import threading
    import traceback

    for number in (signal.SIGINT, signal.SIGCHLD):
        signal.signal(number, signal.SIG_DFL)
    for target, stream in enumerate(socket.recv_fds(client, 1, 2)[1], start=1):
        os.dup2(stream, target)
    job = json.loads(client.makefile().readline())
    os.environ.update(job["environment"])
    sys.path[:] = job["path"]
    threading.Thread(target=_end_with, args=[client], daemon=True).start()
    # A new process would not repeat its siblings' unseeded random numbers.
    for generator in ("numpy.random", "torch.random"):
        if generator in sys.modules:
            sys.modules[generator].seed()
    preloaded = set(sys.modules)
    try:
        status = import_module("jointgraph.study.runner").run(*job["arguments"])
    except BaseException:
        traceback.print_exc()
        status = 1
    new = [m for m in list(sys.modules) if m not in preloaded and m.split(".")[0] in SAFE_TO_FORK]
    with suppress(OSError):
        sys.stdout.flush()
        os.write(log, "".join(f"{module}\n" for module in new).encode())
    client.sendall(bytes([status]))


def _end_with(client: socket.socket) -> None:
    with suppress(OSError):
        client.recv(1)
    os._exit(1)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))

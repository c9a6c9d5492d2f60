import os
import signal
import sys

signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a job without a traceback
# Last on the path, so that a conda environment's packages come before those beside the library,
# and a file in the user's folder, which may hold their own method, shadows nothing.
sys.path += [os.environ["JOINTGRAPH_LIBRARY"], "."]

from jointgraph.study.running.preload import run_on_server  # noqa: E402
from jointgraph.study.running.process_group import guarded, run_in_fork  # noqa: E402

with guarded() as guard:
    if (status := run_on_server(sys.argv[1:], guard)) is None:
        status = run_in_fork(sys.argv[1:], guard)
sys.exit(status)

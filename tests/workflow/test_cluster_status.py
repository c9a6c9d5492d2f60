import os
import subprocess

import pytest

UNKNOWN = "echo 'slurm_load_jobs error: Invalid job id specified' >&2; exit 1"
WARNING = "echo 'squeue: warning: a plugin is old' >&2"


@pytest.mark.parametrize(
    ("squeue", "sacct", "status"),
    [
        ("echo PENDING", "exit 1", "running"),
        (f"{WARNING}; echo COMPLETED", "exit 1", "success"),
        (f"echo TIMEOUT; {WARNING}", "exit 1", "failed"),
        (WARNING, "echo COMPLETED", "success"),
        ("echo 'Unable to contact slurm controller' >&2; exit 1", "true", "running"),
        (UNKNOWN, f"{WARNING}; echo 'CANCELLED by 0'", "failed"),
        (UNKNOWN, "echo 'sacct: error: Connection refused' >&2; exit 1", "running"),
        (UNKNOWN, "echo 'Slurm accounting storage is disabled' >&2; exit 1", "failed"),
        (UNKNOWN, "true", "failed"),
    ],
)
def test_status_is_the_jobs_true_state(root, tmp_path, squeue, sacct, status):
    for name, script in ("squeue", squeue), ("sacct", sacct):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    command = [root / "profiles/cluster-generic/status.sh", "7;cluster"]
    assert subprocess.check_output(command, env=environment, text=True) == f"{status}\n"

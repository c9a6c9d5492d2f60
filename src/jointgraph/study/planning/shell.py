"""The environment of a job's shell."""

import shlex
import sys
from pathlib import Path
from typing import Any

from jointgraph.study.planning.source_code import LIBRARY_PARENT
from jointgraph.study.planning.specs import MACHINE_KEYS


def shell_prefix(config: dict[str, Any], workflow_dir: Path, *, conda: bool) -> str:
    """Return commands after which `python -m scripts.NAME` runs a script of the workflow.

    These paths go through the environment, not through `params`, so that moving the data or
    the installation reruns nothing.
    """
    values = {f"JOINTGRAPH_{key.upper()}": config.get(key, "") for key in MACHINE_KEYS}
    values["JOINTGRAPH_LIBRARY"] = str(LIBRARY_PARENT)
    exports = [f"{name}={shlex.quote(value)}" for name, value in values.items()]
    exports += [
        "PYTHONSAFEPATH=1",
        f'PYTHONPATH={shlex.quote(str(workflow_dir))}"${{PYTHONPATH:+:$PYTHONPATH}}"',
    ]
    if not conda:  # Snakemake's own Python, even if its virtual environment is not activated
        exports.append(f'PATH={shlex.quote(str(Path(sys.executable).parent))}:"$PATH"')
    commands = f"set -euo pipefail; export {' '.join(exports)}; "
    return commands.replace("{", "{{").replace("}", "}}")  # Snakemake formats the prefix

import sys
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

from jointgraph.errors import InputError
from jointgraph.study.planning.layout import Layout
from jointgraph.study.planning.locks import clear_stale_lock
from jointgraph.study.planning.resources import GraphResources, by_input
from jointgraph.study.planning.schema import validated
from jointgraph.study.planning.shell import shell_prefix
from jointgraph.study.planning.specs import Specs
from jointgraph.study.planning.study import Study

WORKFLOW = Path(str(workflow.basedir)) / "workflow"

try:
    study = Study(validated(config, WORKFLOW / "schemas/config.schema.yaml"))
except InputError as error:
    sys.exit(f"Error in the config: {error}")

if workflow.is_main_process:
    clear_stale_lock(Path(".snakemake"))

paths = Layout(study)
specs = Specs(paths, WORKFLOW / "scripts")
graph_jobs = GraphResources(paths)

uses_conda = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
shell.prefix(shell_prefix(study.config, WORKFLOW, conda=uses_conda))


wildcard_constraints:
    file="[^/]+",
    dataset="[^/]+",
    features="[^/]+",
    split="[^/]+",
    seed=r"\d+",
    method="[^/]+",
    classifier="[^/]+",
    batch="[^/]+",
    name="[^/]+",

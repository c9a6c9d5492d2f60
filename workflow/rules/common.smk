import sys
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

from jointgraph.errors import InputError
from jointgraph.study.planning.config_files import refuse_repeated_keys
from jointgraph.study.planning.layout import Layout
from jointgraph.study.planning.locks import clear_stale_lock
from jointgraph.study.planning.resources import GraphResources, by_input
from jointgraph.study.planning.schema import validated
from jointgraph.study.planning.shell import shell_prefix
from jointgraph.study.planning.specs import Specs
from jointgraph.study.planning.study import Study

WORKFLOW = Path(str(workflow.basedir)) / "workflow"

try:
    refuse_repeated_keys(workflow.configfiles)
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


# Snakemake 9.27's rate limiter starts one more everlasting timer with each job, until the timers
# fill a core. Its default, 100 jobs a second, limits nothing here; a stricter one is kept.
onstart:
    rate = workflow.scheduling_settings.max_jobs_per_timespan
    if rate and rate.max_jobs / rate.timespan >= 100:
        workflow.scheduler.job_rate_limiter = None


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

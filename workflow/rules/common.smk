import sys
from pathlib import Path

from jointgraph.errors import InputError
from jointgraph.study import bundle
from jointgraph.study.running import preload
from jointgraph.study.running import progress
from jointgraph.study.planning import config_files
from jointgraph.study.planning import snakemake_internals as internals
from jointgraph.study.planning.config_files import layered, read_config
from jointgraph.study.planning.layout import Layout
from jointgraph.study.planning.resources import GraphResources, OwnResources, by_input
from jointgraph.study.planning.schema import validated
from jointgraph.study.planning.shell import shell_prefix
from jointgraph.study.planning.specs import Specs
from jointgraph.study.planning.study import Study

# Rules that come from git or the web take their catalog and scripts from the installed package.
RULES = internals.snakefile_folder(workflow)
WORKFLOW = RULES.parent if RULES else bundle.ROOT / "workflow"
# A project folder, as `jointgraph init` writes it. An importing workflow's config is its own.
PROJECT = [] if internals.is_module(workflow) else Path().glob("config.yaml")

try:
    if internals.is_module(workflow):
        given = config_files.with_guessed_nulls(config)
    else:
        files, typed = internals.given_config_files(workflow), internals.given_values(workflow)
        given = config_files.with_nulls(config, files, typed)
    config.update(layered(WORKFLOW, *map(read_config, PROJECT), given))
    study = Study(validated(config, WORKFLOW / "schemas/config.schema.yaml"))
    paths = Layout(study)
except InputError as error:
    sys.exit(f"Error in the config: {error}")

specs = Specs(paths, WORKFLOW / "scripts")
graph_jobs = GraphResources(paths)
by_points = {"mem_mb": graph_jobs.mem_mb, "runtime": graph_jobs.runtime}
asking = OwnResources(paths, internals.default_resources(workflow))
DATA = asking.group("data", "datasets", "features")
RUN = asking.group("run", "splits", "methods")
REPORT = asking.group("report", "tables", "figures")

logger.info(progress.RESULTS + paths.root)
for line in paths.exhibits.warnings(read_config(WORKFLOW.parent / "config.yaml")):
    logger.warning(line)
internals.clear_stale_locks(workflow)
shell.prefix(shell_prefix(study.config, WORKFLOW, conda=internals.uses_conda(workflow)))


onstart:
    internals.hold_locks(workflow)
    paths.remember_batches()
    internals.drop_rate_limiter(workflow)
    if study.config.get("preload") and internals.runs_jobs_in_this_python(workflow):
        preload.start_server()


wildcard_constraints:
    file="[^/]+",
    dataset="[^/]+",
    features="[^/]+",
    split="[^/]+",
    perturbation="(/[^/]+=[^/]+)?",
    seed=r"\d+",
    method="[^/]+",
    classifier="[^/]+",
    batch="[^/]+",
    tuned="[^/]+",
    name="[^/]+",

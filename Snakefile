from pathlib import Path

from snakemake.common.configfile import load_configfile
from snakemake.utils import min_version, update_config

min_version("9.0")

# The overlays are applied again below. Left here, they would come first and reorder the grids.
config.clear()
for part in sorted(Path(str(workflow.basedir)).glob("workflow/catalog/*.yaml")):
    update_config(config, load_configfile(part))


configfile: f"{workflow.basedir}/config.yaml"


# A project folder, as `jointgraph init` writes it.
if Path("config.yaml").exists():

    configfile: "config.yaml"


report: "workflow/report/study.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/learn.smk"
include: "workflow/rules/score.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        rules.page.output,

#!/usr/bin/env bash
# Run the tiny study from other workflows: one that imports it from git, and one by snakedeploy.
source "$(dirname "$0")/common.sh"

clone=$scratch/jointgraph
git clone --quiet "$root" "$clone"

mkdir "$scratch/module" && cd "$scratch/module"
echo "samples: [a, b]" >config.yaml # the importing workflow's own
cat >Snakefile <<SNAKEFILE
import yaml

configfile: "config.yaml"

module jointgraph:
    snakefile: gitfile("$clone", path="workflow/Snakefile", commit="$(git -C "$clone" rev-parse HEAD)")
    config: yaml.safe_load(open("$tiny")) | {"data_dir": "None"}

use rule * from jointgraph exclude gcn as graph_*

use rule gcn from jointgraph as own_gcn with:
    retries: 1

onstart:
    jointgraph.onstart()

rule count:
    input: "results/tiny/scores.csv"
    output: "count.txt"
    shell: "wc -l <{input} >{output}"
SNAKEFILE
quietly "$bin/snakemake" count.txt --cores 2
[[ $(<count.txt) == 4 && -f results/tiny/batches.json ]]
same_as_local module

quietly "$bin/snakedeploy" deploy-workflow "$clone" "$scratch/deployed" --branch main
cd "$scratch/deployed"
# For a local folder, snakedeploy 0.17 leaves the folder out of the path that it writes.
sed -i "s#\"workflow/Snakefile\"#\"$clone/workflow/Snakefile\"#" workflow/Snakefile
quietly "$bin/snakemake" --dry-run
cp "$tiny" config/config.yaml
quietly "$bin/snakemake" --cores 2
[[ -f results/tiny/report/index.html ]]
same_as_local deployed

#!/usr/bin/env bash
# Install the package from a wheel and from git, and run its workflow in an empty folder.
source "$(dirname "$0")/common.sh"

# try NAME REQUIREMENT COMMAND...: the new environment borrows its dependencies from the checkout's.
try() {
    local venv=$scratch/$1-venv site='import site; print(site.getsitepackages()[0])'
    "$bin/python" -m venv --without-pip "$venv"
    "$bin/python" -c "$site" >"$("$venv/bin/python" -c "$site")/dependencies.pth"
    quietly "$venv/bin/python" -m pip install --no-deps --no-build-isolation --ignore-installed "$2"
    ls "$venv"/lib/*/site-packages/jointgraph/bundled/results/published/{paper,quick}/scores.csv >/dev/null
    cd "$scratch"
    [[ $("$venv/bin/python" -c 'import jointgraph; print(jointgraph.__file__)') == "$venv"/* ]]
    quietly "$venv/bin/jointgraph" init "$1"
    cd "$1"
    cp "$tiny" config.yaml
    quietly "$venv/bin/python" -m "${@:3}" --cores 2
    same_as_local "$1"
}

quietly "$bin/python" -m build --wheel --no-isolation --outdir "$scratch/dist" "$root"
try wheel "$scratch"/dist/*.whl snakemake
quietly "$scratch/wheel-venv/bin/jointgraph" label "$root/examples/tickets.csv" --label label --out labeled

# The lines of the docs work there, after both the folder and the installation have moved.
cd "$scratch" && mv wheel moved && mv wheel-venv moved-venv && cd moved
python=$scratch/moved-venv/bin/python
snakemake() { quietly "$python" -m snakemake "$@"; }
quietly "$python" -m jointgraph run --dry-run
grep --quiet "Nothing to be done" "$scratch/output"
snakemake publish --cores 2
snakemake verify export --cores 2
snakemake --report report.html
snakemake --dry-run --profile profiles/slurm
diff --recursive --exclude=__pycache__ "$root/studies" studies
cp "$root/config.yaml" .
snakemake verify --dry-run --configfile studies/paper.yaml --config 'seeds=[0]' 'datasets=[synthetic]'

try git "git+file://$root" jointgraph run
# The releases wrote no Snakefile and no default profile, and the others may be deleted.
rm -r Snakefile profiles
quietly "$scratch/git-venv/bin/jointgraph" run --profile profiles/cluster-generic --dry-run

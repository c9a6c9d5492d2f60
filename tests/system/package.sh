#!/usr/bin/env bash
# Install the package from a wheel and from git, and run its workflow in an empty folder.
source "$(dirname "$0")/common.sh"

# try NAME REQUIREMENT: the new environment borrows its dependencies from the checkout's.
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
    quietly "$venv/bin/jointgraph" run --cores 2
    rm -r profiles
    quietly "$venv/bin/jointgraph" run --profile profiles/cluster-generic --dry-run
    same_as_local "$1"
}

quietly "$bin/python" -m build --wheel --no-isolation --outdir "$scratch/dist" "$root"
try wheel "$scratch"/dist/*.whl
quietly "$scratch/wheel-venv/bin/jointgraph" label "$root/examples/tickets.csv" --label label --out labeled
try git "git+file://$root"

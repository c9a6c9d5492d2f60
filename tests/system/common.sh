# Sourced by the system checks: a scratch folder, and a local run of the tiny study to compare with.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
bin=$root/.venv/bin
tiny=$root/tests/system/tiny.yaml
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# quietly COMMAND...: show the output only if the command fails.
quietly() {
    "$@" >"$scratch/output" 2>&1 && return
    tail -n 40 "$scratch/output"
    find . -name '*.log' \( -path '*/slurm_logs/*' -o -path '*/cluster-logs/*' \) -exec tail -n 20 {} +
    return 1
}

# study FOLDER ARGUMENTS...: run the tiny study in a folder of its own.
study() {
    mkdir -p "$scratch/$1"
    (cd "$scratch/$1" && quietly "$bin/snakemake" "${@:2}" --snakefile "$root/Snakefile" --configfile "$tiny")
}

# same_as_local FOLDER
same_as_local() {
    [[ -d $scratch/local ]] || study local results/tiny/scores.csv --cores 2
    diff "$scratch/local/results/tiny/scores.csv" "$scratch/$1/results/tiny/scores.csv"
    echo "$1: the same scores as a local run"
}

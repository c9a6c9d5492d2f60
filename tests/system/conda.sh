#!/usr/bin/env bash
# Run the tiny study with --sdm conda. Needs conda, or micromamba to install it.
source "$(dirname "$0")/common.sh"

export CONDA_CHANNELS=conda-forge CONDA_CHANNEL_PRIORITY=strict
if ! command -v conda >/dev/null; then
    quietly micromamba create --yes --prefix "$scratch/base" --channel conda-forge conda
    PATH=$scratch/base/condabin:$PATH
fi
study conda --cores 2 --sdm conda

# The environment has no Snakemake, so its absence shows where the jobs ran.
if grep '"snakemake":' "$scratch/conda/results/tiny/provenance.json"; then
    echo "The jobs did not run in the conda environment."
    exit 1
fi
same_as_local conda

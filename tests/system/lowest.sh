#!/usr/bin/env bash
# Run the report's and the estimator's tests on the lowest versions that pyproject.toml allows.
source "$(dirname "$0")/common.sh"

# These packages come first on the path, and the checkout's environment supplies the rest.
quietly "$bin/pip" install --no-deps --no-compile --target "$scratch/lowest" pytz tzdata \
    --requirement "$root/envs/requirements-lowest.txt"
cd "$root"
export PYTHONPATH=$scratch/lowest${PYTHONPATH:+:$PYTHONPATH} OMP_NUM_THREADS=1
[[ $("$bin/python" -c 'import pandas; print(pandas.__file__)') == "$scratch"/* ]]
(($#)) || set -- tests/report tests/estimator
"$bin/pytest" --quiet -p no:cacheprovider "$@"

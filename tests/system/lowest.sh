#!/usr/bin/env bash
# Check that the lowest versions that pyproject.toml allows go together, and run tests on some.
source "$(dirname "$0")/common.sh"

# The installed torch stands in for its floor, which pip would download, with CUDA, even for this.
"$bin/python" - "$root/pyproject.toml" >"$scratch/floors.txt" <<'PYTHON'
import sys, tomllib
project = tomllib.load(open(sys.argv[1], "rb"))["project"]
for line in sum(project["optional-dependencies"].values(), project["dependencies"]):
    print(line if line.startswith("torch") else line.replace(">=", "=="))
PYTHON
quietly "$bin/pip" install --dry-run --requirement "$scratch/floors.txt"

# These packages come first on the path, and the checkout's environment supplies the rest.
quietly "$bin/pip" install --no-deps --no-compile --target "$scratch/lowest" pytz tzdata \
    --requirement "$root/envs/requirements-lowest.txt"
cd "$root"
export PYTHONPATH=$scratch/lowest${PYTHONPATH:+:$PYTHONPATH} OMP_NUM_THREADS=1
[[ $("$bin/python" -c 'import pandas; print(pandas.__file__)') == "$scratch"/* ]]
(($#)) || set -- tests/report tests/estimator tests/graphs/test_compiled_cache.py \
    tests/extensions/test_layers.py tests/cli/test_pictures.py
"$bin/pytest" --quiet --numprocesses 2 --dist loadfile -p no:cacheprovider "$@"

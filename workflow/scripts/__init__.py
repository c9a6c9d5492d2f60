"""The scripts that the rules run, as `python -m scripts.NAME`."""

import os
import sys

# Last on the path, so that a conda environment's packages come before those beside the library,
# and a file in the user's folder, which may hold their own method, shadows nothing.
sys.path += [os.environ["JOINTGRAPH_LIBRARY"], "."]

"""Run `graph-structure-learning` with its defaults, on behalf of `graph_solvers.py`.

python primal_dual_rival.py Z.npy BETA RESULT.npz
"""

import sys
import time

import numpy as np
from graph_learn.smooth_learning import gsp_learn_graph_log_degrees

if __name__ == "__main__":
    z, beta = np.load(sys.argv[1]), float(sys.argv[2])
    start = time.process_time()
    weights = gsp_learn_graph_log_degrees(z, 1, 2 * beta, edge_tol=0)
    np.savez(sys.argv[3], weights=weights, seconds=time.process_time() - start)

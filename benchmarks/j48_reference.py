"""Write Weka's scores to tests/reference/. Run with PYTHONPATH=tests."""

import numpy as np
from peers import weka
from simulations.c45_cases import N_CASES, SCORES, case

if __name__ == "__main__":
    with weka() as j48:
        scores = [j48(*case(seed))[1] for seed in range(N_CASES)]
    np.savetxt(
        SCORES, scores, fmt="%.7g", delimiter=",", header="Weka 3.6.14 J48: a row per case of c45_cases.py"
    )

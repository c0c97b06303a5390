"""Seeded training sets with ties, weights and missing values.

Run as a script, with Weka installed, this writes J48's scores on them to reference/j48_scores.csv.
"""

import sys
from pathlib import Path

import numpy as np

SCORES = Path(__file__).parent / "reference" / "j48_scores.csv"
N_CASES = 60


def case(seed):
    rng = np.random.RandomState(seed)  # the legacy generator never changes its stream
    n, p = rng.choice([30, 120, 500, 1500]), rng.randint(1, 8)
    X = np.round(rng.lognormal(size=(n + 25, p)) * rng.choice([1, 5, 50], p), rng.choice([0, 2]))
    logs = np.log1p(X)
    y = (logs - logs.mean(axis=0)) @ rng.normal(size=p) + np.sin(4 * logs[:, 0]) + rng.normal(
        size=len(X)
    ) > 0.3
    X[rng.rand(*X.shape) < [0, 0.05, 0.3][seed % 3] * (rng.rand(p) < 0.8)] = np.nan
    weights = rng.gamma(2, 0.5, n) if seed % 2 else None
    return X[:n], y[:n], weights, X[n:]


if __name__ == "__main__":
    sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
    from peers import weka

    with weka() as j48:
        scores = [j48(*case(seed))[1] for seed in range(N_CASES)]
    np.savetxt(
        SCORES, scores, fmt="%.7g", delimiter=",", header="Weka 3.6.14 J48: a row per case of c45_cases.py"
    )

"""Seeded training sets with ties, weights and missing values.

With Weka installed, benchmarks/j48_reference.py writes J48's scores on them to reference/j48_scores.csv.
"""

from pathlib import Path

import numpy as np

SCORES = Path(__file__).parents[1] / "reference" / "j48_scores.csv"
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

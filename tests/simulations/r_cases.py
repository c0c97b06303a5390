"""Seeded releases for R. Run as a script, this writes them to reference/r_modules.csv."""

from pathlib import Path

import numpy as np
import pandas as pd

# Modules, metrics, and the median of a metric, which sets how many values tie.
CASES = {"tied": (70, 1, 4), "usual": (80, 3, 30), "wide": (60, 6, 30), "separable": (30, 2, 60)}


def modules(case: str) -> pd.DataFrame:
    rng = np.random.RandomState(list(CASES).index(case))  # the legacy generator never changes its stream
    n, p, median = CASES[case]
    X = np.round(median * np.exp(0.6 * rng.normal(size=(n, 1)) + 0.6 * rng.normal(size=(n, p))))
    bug = 1.5 * np.log((X[:, 0] + 1) / median) + rng.logistic(size=n) > 0.8
    if case == "separable":  # but for one module, so that only the fold without it has no optimum
        bug = X[:, 0] > median
        bug[np.argsort(X[:, 0], kind="stable")[n // 4]] = True
    metrics = {f"m{column}": X[:, column] for column in range(p)}
    return pd.DataFrame({"case": case, "bug": bug.astype(int), **metrics})


if __name__ == "__main__":
    path = Path(__file__).parents[1] / "reference" / "r_modules.csv"
    pd.concat(map(modules, CASES)).to_csv(path, index=False, float_format="%g")

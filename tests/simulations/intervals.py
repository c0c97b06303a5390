"""How often the 95% interval of `stats.summary` holds the true mean AUC, in simulated studies."""

import numpy as np
import pandas as pd
from scipy.stats import norm

import defecteval as de

COLUMNS = ["technique", "test_project", "test_release", "tp", "fn", "tn", "fp", "auc"]


def study(rng: np.random.Generator, name: int, n_projects: int, spread: float) -> pd.DataFrame:
    """Each project has one to five releases of 150 modules, and its own distance between the classes' scores."""
    rows, y = [], np.arange(150) < 37
    for project in range(n_projects):
        distance = 1 + spread * rng.normal()
        for release in range(rng.integers(1, 6)):
            score = rng.normal(size=len(y)) + distance * y
            rows.append((name, project, release, *de.metrics.confusion(y, score), de.metrics.auc(y, score)))
    return pd.DataFrame(rows, columns=COLUMNS)


def coverage(n_projects: int, spread: float, studies: int) -> float:
    rng, truth = np.random.default_rng(n_projects), norm.cdf(1 / np.sqrt(2 + spread**2))
    found = de.stats.summary(
        pd.concat(study(rng, name, n_projects, spread) for name in range(studies)), "auc"
    )
    return float(((found.low < truth) & (truth < found.high)).mean())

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


def paired_study(rng: np.random.Generator, number: int, n_projects: int, spread: float) -> pd.DataFrame:
    """Two models whose scores share most of their noise. Over all possible projects, neither is ahead."""
    rows, y = [], np.arange(150) < 37
    for project in range(n_projects):
        lead = spread * rng.normal() / 4
        for release in range(rng.integers(1, 6)):
            common = rng.normal(size=len(y))
            for name, distance in (("a", 1 + lead), ("b", 1 - lead)):
                score = common + 0.3 * rng.normal(size=len(y)) + distance * y
                rows.append(
                    (name, project, release, *de.metrics.confusion(y, score), de.metrics.auc(y, score))
                )
    return pd.DataFrame(rows, columns=COLUMNS).assign(study=number)


def paired_coverage(n_projects: int, spread: float, studies: int) -> float:
    """How often the interval of `stats.compare` holds the true difference, 0."""
    rng = np.random.default_rng(n_projects)
    results = pd.concat(paired_study(rng, number, n_projects, spread) for number in range(studies))
    found = de.stats.compare(results, "auc", by="study")
    return float(((found.low < 0) & (found.high > 0)).mean())

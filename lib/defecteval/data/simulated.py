"""A simulated corpus for tests and examples. Its name and its projects' names say that it is simulated."""

import numpy as np
import pandas as pd

from defecteval.data.corpus import Corpus
from defecteval.data.release import Release

# Each metric's typical value, and how it loads on three hidden traits: size, coupling and cohesion.
_METRICS = {
    "wmc": (8, [0.7, 0.1, 0.0]),
    "cbo": (7, [0.1, 0.8, 0.0]),
    "rfc": (20, [0.5, 0.6, 0.0]),
    "lcom": (10, [0.3, 0.0, -1.0]),
    "loc": (120, [1.1, 0.0, 0.0]),
    "cam": (0.4, [0.0, 0.0, 0.4]),
    "amc": (15, [0.5, -0.1, 0.0]),
    "max_cc": (3, [0.6, 0.0, -0.1]),
}
_OF_THE_CHANGE = ("la", "ld", "lt", "nf", "nd", "ns", "entropy")
_OF_ITS_HISTORY = ("ndev", "age", "nuc", "exp", "rexp", "sexp", "fix")


def simulate(
    *,
    n_projects: int = 8,
    n_releases: int = 4,
    n_modules: int = 150,
    drift: float = 0.0,
    project_effect: float = 0.4,
    seed: int = 0,
) -> Corpus:
    """Simulate dated releases, about a year apart, of projects that start at different times from 2000 to 2006.

    Defects follow a mix of size and coupling.

    Parameters
    ----------
    n_projects : int, default=8
        The number of projects.
    n_releases : int, default=4
        The number of releases of each project.
    n_modules : int, default=150
        The typical number of modules. Each release has from 0.7 to 1.3 times as many.
    drift : float, default=0.0
        The mix turns by so many radians a year, and old models go stale. With 0 it never changes.
    project_effect : float, default=0.4
        How much projects differ in that mix, in prevalence and in the scale of their metrics.
    seed : int, default=0
        The same seed gives the same corpus.

    Examples
    --------
    >>> corpus = simulate(n_projects=2, n_releases=3)
    >>> len(corpus), corpus.projects
    (6, ['simulated-A', 'simulated-B'])
    """
    rng = np.random.default_rng(seed)
    typical = np.log([value for value, _ in _METRICS.values()])
    loadings = np.array([loading for _, loading in _METRICS.values()])
    releases = []
    for number in range(n_projects):
        project = f"simulated-{chr(ord('A') + number % 26)}{number // 26 or ''}"
        own_angle, own_rate, own_scale = project_effect * rng.normal(size=3)
        year = 6 * (number + rng.random()) / n_projects
        for version in range(1, n_releases + 1):
            traits = rng.normal(size=(int(n_modules * rng.uniform(0.7, 1.3)), 3))
            logs = (
                typical
                + own_scale / 2
                + traits @ loadings.T
                + 0.3 * rng.normal(size=(len(traits), len(typical)))
            )
            X = np.where(typical > 0, np.ceil(np.exp(logs)), np.exp(logs).round(3))
            angle = 0.5 + own_angle + drift * (year - 4.5)
            risk = traits[:, 0] * np.cos(angle) + traits[:, 1] * np.sin(angle)
            releases.append(
                Release(
                    name=f"{project}-{version}",
                    project=project,
                    version=str(version),
                    date=pd.Timestamp("2000-01-01") + pd.Timedelta(days=int(365.25 * year)),
                    metrics=tuple(_METRICS),
                    X=X,
                    defects=rng.poisson(np.logaddexp(0, 1.4 * risk - 1.2 + own_rate)).astype(np.float64),
                    size=X[:, list(_METRICS).index("loc")].copy(),
                )
            )
            year += rng.uniform(0.6, 1.4)
    return Corpus("simulated", releases)


def simulate_commits(*, n_projects: int = 3, n_commits: int = 3000, years: int = 5, seed: int = 0) -> Corpus:
    """Simulate the commits of projects that live side by side from 2010, with fourteen change metrics.

    Large changes are riskier. A defect is found after a wait with a median of 60 days, and one that is not found by the
    project's end leaves its commit looking clean.

    Parameters
    ----------
    n_projects : int, default=3
        The number of projects.
    n_commits : int, default=3000
        The number of commits of each project.
    years : int, default=5
        How long the projects last.
    seed : int, default=0
        The same seed gives the same corpus.

    Returns
    -------
    Corpus
        A `Corpus` with one `Release` per project. Each row has its own date and, if defective, the date that became
        known.
    """
    rng, start = np.random.default_rng(seed), np.datetime64("2010-01-01", "ns")
    releases = []
    for number in range(n_projects):
        dates = start + np.sort(rng.integers(0, years * 365 * 86_400, n_commits)).astype("timedelta64[s]")
        size, history = rng.normal(size=(2, n_commits, 1))
        X = np.floor(
            np.exp(2 + np.where(np.arange(14) < 7, size, history) + rng.normal(size=(n_commits, 14)))
        )
        risk = 1.2 * size[:, 0] - 0.5 * history[:, 0] - 1.4 + 0.3 * rng.normal()
        known = dates + (86_400 * rng.lognormal(np.log(60), 1.3, n_commits)).clip(max=1e9).astype(
            "timedelta64[s]"
        )
        defective = (rng.logistic(size=n_commits) < risk) & (known <= dates[-1])
        name = f"simulated-{chr(ord('A') + number % 26)}{number // 26 or ''}"
        releases.append(
            Release(
                name,
                name,
                _OF_THE_CHANGE + _OF_ITS_HISTORY,
                X,
                defective.astype(np.float64),
                date=pd.Timestamp(dates[-1]),
                size=X[:, 0] + X[:, 1],
                row_dates=dates,
                known=np.where(defective, known, np.datetime64("NaT")),
            )
        )
    return Corpus("simulated commits", releases)

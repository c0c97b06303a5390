"""Does a model get worse as its training data ages? Estimated within each test release, judged by shuffling."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import rankdata

import defecteval as de


class AgeEffect(NamedTuple):
    slope: float  # change in AUC per year of age
    low: float
    high: float
    p: float


def in_years(dates: pd.Series) -> pd.Series:
    return (dates - pd.Timestamp("2000-01-01")).dt.days / 365.25


def age_effect(auc: pd.DataFrame, releases: pd.DataFrame, *, shuffles: int = 999, seed: int = 0) -> AgeEffect:
    """`auc` has a row per training release and a column per test release, NaN within a project;
    `releases` has each one's `project` and `date`.

    The slope uses only training releases older than the test release. For the null, whole projects swap
    their mean dates and keep their own spacing; no model is refitted. The interval is the slope less the
    null's 2.5% and 97.5% points.
    """
    years = in_years(releases.date)
    project = pd.factorize(releases.project, sort=True)[0]
    centres = years.groupby(project).mean().to_numpy()
    shuffled = np.random.default_rng(seed).permuted(np.tile(centres, (shuffles, 1)), axis=1)
    datings = (years.to_numpy() - centres[project]) + np.vstack([centres, shuffled])[:, project]

    trained, tested = (datings[:, releases.index.get_indexer(names)] for names in (auc.index, auc.columns))
    age = (tested[:, None, :] - trained[:, :, None]).round(9)
    used = (age > 0) & auc.notna().to_numpy()
    age *= used
    centred = (age - age.sum(axis=1, keepdims=True) / used.sum(axis=1, keepdims=True).clip(1)) * used
    with np.errstate(invalid="ignore"):
        slopes = (centred * auc.fillna(0).to_numpy()).sum(axis=(1, 2)) / np.square(centred).sum(axis=(1, 2))
    slope, null = slopes[0], slopes[1:]
    high, low = slope - np.nanquantile(null, [0.025, 0.975])
    return AgeEffect(slope, low, high, (1 + (np.abs(null) >= abs(slope) - 1e-12).sum()) / (1 + shuffles))


def simulated_effect(drift: float, seed: int, **shape: int) -> AgeEffect:
    """The test on one simulated corpus whose projects differ, with one logistic model per release."""
    corpus = de.simulate(drift=drift, seed=seed, **shape)
    releases, everything = corpus.table().set_index("release"), de.data.Training.of(corpus.releases)
    models = [de.learners.LogLogistic().fit(train.X, train.y) for train in corpus]
    scores = np.array([model.predict_proba(everything.X)[:, 1] for model in models])
    columns = {
        test.name: _aucs(test.y, scores[:, everything.release == at]) for at, test in enumerate(corpus)
    }
    same_project = np.equal.outer(*[releases.project.to_numpy()] * 2)
    return age_effect(
        pd.DataFrame(columns, releases.index).mask(same_project), releases, shuffles=199, seed=seed
    )


def _aucs(y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The AUC of each row of scores, from the mean rank of the defective modules."""
    return (rankdata(scores, axis=1)[:, y].mean(axis=1) - (y.sum() + 1) / 2) / (~y).sum()

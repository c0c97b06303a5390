"""A mean over test releases with its interval and p, counting whole projects as the evidence."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from defecteval.errors import InputError
from defecteval.stats.ranks import DECIMALS


class Interval(NamedTuple):
    mean: float
    low: float
    high: float


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float
    p: float  # two-sided, for a mean of 0
    n: int  # independent units


def estimate(
    values: ArrayLike, units: ArrayLike, sampling: ArrayLike = 0.0, confidence: float = 0.95
) -> Estimate:
    """A mean with its interval and p, counting whole projects as the evidence.

    It is Student's t on the jackknife that leaves out one unit at a time, but never narrower than the modules allow.
    With equally many values per unit this is the ordinary t-test on the units' means. A single value has
    the normal interval of its `sampling`, and several values of one unit give no p.

    Parameters
    ----------
    values : array-like
        Usually one per test release. NaNs are left out.
    units : array-like
        Names each value's project.
    sampling : array-like, default=0.0
        Each value's variance from its modules alone, or one number for all.
    confidence : float, default=0.95
        The level of the interval; 0.95 gives a 95% interval.

    Returns
    -------
    tuple
        A named tuple of `mean`, `low`, `high`, the two-sided `p` for a mean of 0, and the number `n` of units.
    """
    numbers = np.asarray(values, dtype=np.float64)
    if np.shape(units) != numbers.shape:
        raise InputError(
            f"There must be one project, or other unit, per value, got {np.shape(units)} for {numbers.shape}."
        )
    known = ~np.isnan(numbers)
    if not known.any():
        return Estimate(np.nan, np.nan, np.nan, np.nan, 0)
    numbers, unit = numbers[known], pd.factorize(np.asarray(units)[known])[0]
    mean, n = float(numbers.mean()), int(unit.max()) + 1
    within = math.sqrt(np.broadcast_to(sampling, known.shape)[known].sum()) / len(numbers)
    reach = NormalDist().inv_cdf((1 + confidence) / 2) * within
    gap, tiny = abs(round(mean, DECIMALS)), 1e-300
    p_within = math.erfc(gap / (within or tiny) / math.sqrt(2))
    if n == 1:
        p = p_within if len(numbers) == 1 and within else np.nan
        return Estimate(mean, mean - (reach or np.nan), mean + (reach or np.nan), p, n)

    from scipy.special import stdtr, stdtrit

    without_one = (numbers.sum() - np.bincount(unit, numbers)) / (len(numbers) - np.bincount(unit))
    between = math.sqrt((n - 1) / n * np.square(without_one - mean).sum())
    reach = max(reach, stdtrit(n - 1, (1 + confidence) / 2) * between)
    p = max(2 * stdtr(n - 1, -gap / (between or tiny)), p_within)
    # Nothing is known to vary, so only the signs are evidence.
    if gap and not round(between + within, DECIMALS):
        p = 2.0 ** (1 - n)
    return Estimate(mean, mean - reach, mean + reach, float(p), n)


def project_interval(values: ArrayLike, projects: ArrayLike, *, confidence: float = 0.95) -> Interval:
    """The `mean`, `low` and `high` of `estimate`, for plain values and their projects.

    Parameters
    ----------
    values, projects, confidence
        As `values`, `units` and `confidence` in `estimate`.

    Examples
    --------
    >>> found = project_interval([0.70, 0.72, 0.80, 0.78, 0.74, 0.76], ["a", "a", "b", "b", "c", "c"])
    >>> [round(float(value), 2) for value in found]
    [0.75, 0.65, 0.85]
    """
    return Interval(*estimate(values, projects, confidence=confidence)[:3])

"""Tests and effect sizes on plain samples."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from defecteval.errors import InputError
from defecteval.stats.ranks import DECIMALS

MOST_EXACT = 50  # pairs
MOST_DIVISIONS = 20_000


class Delta(NamedTuple):
    delta: float
    low: float
    high: float
    size: str


def _known(values: ArrayLike) -> np.ndarray:
    array = np.asarray(values, dtype=np.float64).round(DECIMALS)
    return np.asarray(array[~np.isnan(array)])


def signed_rank(a: ArrayLike, b: ArrayLike) -> float:
    """The two-sided p of Wilcoxon's paired test. It is 1 if all pairs are equal, and NaN if none is complete.

    Equal pairs are left out. With up to 50 others the p is exact, also where their gaps tie.

    Parameters
    ----------
    a, b : array-like
        Two samples of equal length, paired by position. A pair with a NaN is left out.
    """
    from scipy.stats import rankdata, wilcoxon

    if np.shape(a) != np.shape(b):
        raise InputError(f"a and b must be paired, got shapes {np.shape(a)} and {np.shape(b)}.")
    differences = _known(np.asarray(a, dtype=np.float64) - np.asarray(b, dtype=np.float64))
    if not differences.any():
        return 1.0 if len(differences) else np.nan
    differences = differences[differences != 0]
    if len(differences) > MOST_EXACT:
        return float(wilcoxon(differences).pvalue)
    # Each rank is on the positive side by the toss of a coin. Doubled, tied ranks are whole numbers too.
    ranks = (2 * rankdata(np.abs(differences))).astype(int)
    chances = np.eye(1, ranks.sum() + 1)[0]
    for rank in ranks:
        chances = (chances + np.roll(chances, rank)) / 2
    smaller_side = min(ranks[differences > 0].sum(), ranks[differences < 0].sum())
    return min(1.0, 2 * float(chances[: smaller_side + 1].sum()))


def rank_sum(a: ArrayLike, b: ArrayLike) -> float:
    """The two-sided p of Wilcoxon's rank-sum (Mann-Whitney) test.

    Parameters
    ----------
    a, b : array-like
        Two independent samples, of any lengths. NaNs are left out.
    """
    from scipy.stats import PermutationMethod, mannwhitneyu

    first, second = _known(a), _known(b)
    if not len(first) or not len(second):
        return np.nan
    if not np.ptp(np.append(first, second)):
        return 1.0
    # With ties scipy takes the normal approximation, which makes far too much of a few values.
    is_small = (
        math.comb(len(first) + len(second), len(first)) <= MOST_DIVISIONS and min(len(first), len(second)) > 1
    )
    method = PermutationMethod(MOST_DIVISIONS, batch=1000) if is_small else "auto"
    return float(mannwhitneyu(first, second, method=method).pvalue)


def benjamini_hochberg(p: ArrayLike) -> np.ndarray:
    """Adjusted p-values that bound the expected share of false findings among all findings.

    Parameters
    ----------
    p : array-like
        The p-values of one family of tests. An undefined one stays so, and does not count in the family.
    """
    from statsmodels.stats.multitest import fdrcorrection

    adjusted = np.array(p, dtype=np.float64)
    if (known := ~np.isnan(adjusted)).any():
        adjusted[known] = fdrcorrection(adjusted[known])[1]
    return adjusted


def holm(p: ArrayLike) -> np.ndarray:
    """Adjusted p-values that bound the chance of any false finding.

    Parameters
    ----------
    p : array-like
        The p-values of one family of tests. An undefined one stays so, and does not count.

    Examples
    --------
    >>> holm([0.01, 0.04, 0.03]).round(2).tolist()
    [0.03, 0.06, 0.06]
    """
    adjusted = np.array(p, dtype=np.float64)
    rising = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))]
    adjusted[rising] = np.maximum.accumulate(adjusted[rising] * np.arange(len(rising), 0, -1)).clip(max=1)
    return adjusted


def cliffs_delta(a: ArrayLike, b: ArrayLike, *, confidence: float = 0.95) -> Delta:
    """P(a > b) - P(a < b), with Cliff's asymmetric interval for independent samples and Romano's label.

    Parameters
    ----------
    a, b : array-like
        Two samples, of any lengths. NaNs are left out.
    confidence : float, default=0.95
        The level of the interval; 0.95 gives a 95% interval.

    Returns
    -------
    tuple
        A named tuple of `delta`, from -1 to 1, its interval from `low` to `high`, and its `size`. That is "negligible"
        for a magnitude below 0.147, "small" below 0.33, "medium" below 0.474, and otherwise "large".

    Examples
    --------
    >>> cliffs_delta([3, 4, 5], [1, 2, 4]).size
    'large'
    """
    first, second = np.sort(_known(a)), np.sort(_known(b))
    m, n = len(first), len(second)
    if not m or not n:
        return Delta(np.nan, np.nan, np.nan, "undefined")
    beats, beaten = second.searchsorted(first), n - second.searchsorted(first, side="right")
    of_first = (beats - beaten) / n
    of_second = (m - first.searchsorted(second, side="right") - first.searchsorted(second)) / m
    delta = float((beats - beaten).sum() / (m * n))
    size = next(
        (
            name
            for top, name in ((0.147, "negligible"), (0.33, "small"), (0.474, "medium"))
            if abs(delta) < top
        ),
        "large",
    )
    if min(m, n) < 2:
        return Delta(delta, np.nan, np.nan, size)
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    if abs(delta) == 1:  # the variance is 0, yet few values prove little
        inner = (min(m, n) - z * z) / (min(m, n) + z * z)
        return Delta(delta, min(delta, delta * inner), max(delta, delta * inner), size)
    of_cells = ((beats + beaten).sum() - m * n * delta**2) / ((m - 1) * (n - 1))
    variance = ((n - 1) * of_first.var(ddof=1) + (m - 1) * of_second.var(ddof=1) + of_cells) / (m * n)
    reach = z * math.sqrt(variance * ((1 - delta**2) ** 2 + z * z * variance))
    low, high = ((delta - delta**3 + sign * reach) / (1 - delta**2 + z * z * variance) for sign in (-1, 1))
    return Delta(delta, low, high, size)

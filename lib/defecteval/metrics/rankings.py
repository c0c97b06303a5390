"""Rankings that need no training. Equal modules share a score."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from defecteval.metrics.alberg import relative_risk
from defecteval.metrics.inputs import as_amounts


class Formula(NamedTuple):
    score: np.ndarray
    threshold: float
    risk: np.ndarray


def size_churn(size: ArrayLike, commits: ArrayLike | None = None) -> Formula:
    """√size x (recent commits + 1): the scores of `SizeChurn`, or without commits those of `Size`.

    Parameters
    ----------
    size, commits : array-like
        Each module's size, and how many recent commits touched it.

    Returns
    -------
    tuple
        A named tuple of the `score`, the `threshold` that flags the top 20%, and the `risk`: the score per line.

    Examples
    --------
    >>> size_churn([100, 400], [2, 0]).score.tolist()
    [30.0, 20.0]
    """
    sizes = as_amounts("size", size, len(np.atleast_1d(size)))
    churn = 0 if commits is None else as_amounts("commits", commits, len(sizes))
    # One root of an exact product, so that modules which tie on paper tie here.
    score = np.sqrt(sizes * (churn + 1.0) ** 2)
    risk = relative_risk(score, sizes)
    risk[sizes == 0] = 2 * risk.max()  # they cost nothing to read
    return Formula(score, float(score[_spread(score, flags=0.2) <= 0.5].max()), risk)


def rank_by_size(baseline: str, size: np.ndarray) -> np.ndarray:
    """The scores of a size baseline, from 0 to 1. It flags the modules above 0.5.

    Parameters
    ----------
    baseline : str
        "ManualDown", "ManualUp" or "ONE".
    size : ndarray
        Each module's size.
    """
    return {"ManualDown": manual_down, "ManualUp": manual_up, "ONE": one}[baseline](size)


def manual_down(size: np.ndarray) -> np.ndarray:
    """Large modules first; flags the larger half."""
    return _spread(size, flags=0.5)


def manual_up(size: np.ndarray) -> np.ndarray:
    """Small modules first; flags the smaller half."""
    return _spread(-size, flags=0.5)


def one(size: np.ndarray) -> np.ndarray:
    """Large modules first, but the largest, as many as fit in 20% of the code, go last in rising order.
    Flags the first 20% of modules. From the MATTER framework."""
    sizes, group, counts = np.unique(size, return_inverse=True, return_counts=True)
    this_large_or_larger = (sizes * counts)[::-1].cumsum()[::-1]
    goes_last = 5 * this_large_or_larger <= size.sum() * (1 + 1e-12)  # the same in any unit
    return _spread(np.where(goes_last[group], -size - 1, size), flags=0.2)


def _spread(priority: np.ndarray, flags: float) -> np.ndarray:
    _, group, counts = np.unique(priority, return_inverse=True, return_counts=True)
    mid_rank = (counts.cumsum() - counts / 2) / len(priority)
    return np.asarray(np.interp(mid_rank, [0, 1 - flags, 1], [0, 0.5, 1]).round(12)[group])

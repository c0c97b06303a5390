"""Rankings by size alone, as scores from 0 to 1. Those above 0.5 are flagged, and equal sizes share a score."""

import numpy as np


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

"""What several treatments do to a table of metrics. Medians and means pass over missing values."""

import math

import numpy as np

from defecteval.compiling import kernel

_LOGS_OF_COUNTS = np.array([math.log1p(count) for count in range(4096)])  # most metrics are small counts


def log1p(X: np.ndarray) -> np.ndarray:
    """log(1 + x), mirrored for negative x so that no value is lost.

    Parameters
    ----------
    X : ndarray
        An array of numbers, of any shape.
    """
    logs = np.array(X, np.float64)
    _take_logs(logs.ravel("K"), _LOGS_OF_COUNTS)
    return logs


@kernel
def _take_logs(values: np.ndarray, table: np.ndarray) -> None:
    for at, x in enumerate(values):
        is_listed = 0 <= x < len(table) and x == int(x)
        values[at] = table[int(x)] if is_listed else math.copysign(math.log1p(abs(x)), x)


def medians(X: np.ndarray, *, lower: bool = False) -> np.ndarray:
    """Each column's median; with `lower`, the smaller of the two middle values."""
    ordered, known = np.sort(X, axis=0), np.maximum(len(X) - np.isnan(X).sum(axis=0), 1)
    columns = np.arange(X.shape[1])
    below, above = ordered[(known - 1) // 2, columns], ordered[known // 2, columns]
    return np.asarray(below if lower else (below + above) / 2)


def means(X: np.ndarray) -> np.ndarray:
    """Each column's mean; 0 if nothing is known."""
    known = ~np.isnan(X)
    return np.asarray(np.where(known, X, 0).sum(axis=0) / np.maximum(known.sum(axis=0), 1))


def z_scores(X: np.ndarray) -> np.ndarray:
    """Each metric less its mean, over its sample SD; a constant one becomes 0."""
    spread = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0, ddof=min(1, len(X) - 1)), np.inf)
    return np.asarray((X - X.mean(axis=0)) / spread)


def min_max(X: np.ndarray) -> np.ndarray:
    """Each metric scaled to run from 0 to 1; a constant one becomes 0."""
    low = X.min(axis=0)
    spread = X.max(axis=0) - low
    return np.asarray((X - low) / np.where(spread > 0, spread, 1))


def filled(X: np.ndarray) -> np.ndarray:
    """Missing values as their metric's median, or 0 if it has none."""
    missing = np.isnan(X)
    return np.where(missing, np.nan_to_num(medians(X)), X) if missing.any() else X


def distinct_rows(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows, in an order that does not depend on the given one, and each row's position among them."""
    # Comparing bytes is far quicker than comparing column by column. Adding 0 merges -0.0 with 0.0.
    as_bytes = np.add(X, 0.0, order="C", dtype=np.float64).view(f"V{8 * X.shape[1]}").ravel()
    distinct, position = np.unique(as_bytes, return_inverse=True)
    return distinct.view(np.float64).reshape(-1, X.shape[1]), position

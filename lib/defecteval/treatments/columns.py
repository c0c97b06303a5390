"""Column statistics that pass over missing values, and the logarithm that the techniques share."""

import numpy as np


def log1p(X: np.ndarray) -> np.ndarray:
    """log(1 + x), mirrored for negative x so that no value is lost."""
    return np.asarray(np.copysign(np.log1p(np.abs(X)), X))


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

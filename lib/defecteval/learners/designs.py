"""Standardised metrics in the layout of `irls`, built in place: copies would cost as much as the fit."""

import math

import numpy as np

from defecteval.compiling import kernel


def of_values(X: np.ndarray) -> np.ndarray:
    """A row of ones, and then each metric."""
    design = np.empty((X.shape[1] + 1, len(X)))
    design[0], design[1:] = 1.0, X.T
    return design


@kernel
def moments(design: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each metric's weighted mean and SD. A constant's SD is infinite, which takes it out of the model."""
    means, scales = np.zeros(len(design) - 1), np.zeros(len(design) - 1)
    for metric in range(len(means)):
        values, mean, variance = design[metric + 1], 0.0, 0.0
        for row in range(len(shares)):
            mean += shares[row] * values[row]
        for row in range(len(shares)):
            variance += shares[row] * (values[row] - mean) ** 2
        means[metric], scales[metric] = mean, math.sqrt(variance) if variance > 1e-20 else np.inf
    return means, scales


@kernel
def standardise(design: np.ndarray, means: np.ndarray, scales: np.ndarray) -> None:
    for metric in range(len(means)):
        values, mean, factor = design[metric + 1], means[metric], 1 / scales[metric]
        for row in range(len(values)):
            values[row] = (values[row] - mean) * factor

"""Measures of a model that estimates a number, such as a module's count of defects."""

import numpy as np
from numpy.typing import ArrayLike

from defecteval.metrics.inputs import as_vector, undefined


def residuals(y: ArrayLike, estimate: ArrayLike) -> np.ndarray:
    """Estimate minus actual value."""
    actual = as_vector("y", y)
    return np.asarray(as_vector("score", estimate, len(actual)) - actual)


def absolute_errors(y: ArrayLike, estimate: ArrayLike) -> np.ndarray:
    """The residuals' magnitudes."""
    return np.asarray(np.abs(residuals(y, estimate)))


def relative_errors(y: ArrayLike, estimate: ArrayLike) -> np.ndarray:
    """The absolute errors divided by the actual value, for the modules whose actual value is not 0."""
    actual, errors = np.abs(as_vector("y", y)), absolute_errors(y, estimate)
    if not actual.any():
        return np.array([undefined("The relative error", "every actual value is 0")])
    return np.asarray(errors[actual > 0] / actual[actual > 0])


def pred(y: ArrayLike, estimate: ArrayLike, *, within: float = 0.3) -> float:
    """PRED(N): the share of relative errors that are at most `within`.

    Examples
    --------
    >>> pred([10, 10, 10, 10], [13, 7, 14, 10])
    0.75
    """
    errors = relative_errors(y, estimate)
    return np.nan if np.isnan(errors[0]) else float(np.mean(errors <= within + 1e-12))


def standardised_accuracy(y: ArrayLike, estimate: ArrayLike, *, training_mean: float) -> float:
    """The percentage by which the mean absolute error is below that of always guessing the training mean."""
    guessing = np.abs(as_vector("y", y) - training_mean).mean()
    if not guessing:
        return undefined("standardised_accuracy", "guessing the training mean makes no error")
    return float(100 * (1 - absolute_errors(y, estimate).mean() / guessing))

"""Check the arrays that every measure takes, and report values that do not exist."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np
from numpy.typing import ArrayLike

from defecteval.errors import InputError, UndefinedMeasureWarning

_quiet = ContextVar("quiet", default=False)


def as_vector(name: str, values: ArrayLike, length: int | None = None) -> np.ndarray:
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers or booleans: {error}.") from error
    if array.ndim != 1 or not len(array):
        raise InputError(f"{name} must hold one value per module, got shape {array.shape}.")
    if length is not None and len(array) != length:
        raise InputError(f"{name} has {len(array)} values but y has {length}. Give one of each per module.")
    if not np.isfinite(array).all():
        at = int(np.isfinite(array).argmin())
        raise InputError(
            f"{name} must be finite, got {array[at]} at position {at}. Fill in or drop that module."
        )
    return array


def as_amounts(name: str, values: ArrayLike, length: int | None = None) -> np.ndarray:
    """Counts of defects, or sizes."""
    array = as_vector(name, values, length)
    if array.min() < 0:
        raise InputError(f"{name} must not be negative, got {array.min():g} at position {array.argmin()}.")
    return array


def labels_and_scores(y: ArrayLike, score: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """`y` may be booleans, 0 and 1, or counts of defects."""
    labels = np.asarray(y)
    if labels.dtype != bool or labels.ndim != 1 or not len(labels):
        labels = as_amounts("y", y) > 0
    return labels, as_vector("score", score, len(labels))


def require_probabilities(low: float, high: float) -> None:
    if low < 0 or high > 1:
        raise InputError(
            f"score must lie in [0, 1] to be compared with a threshold, got {low:g} to {high:g}. "
            "Calibrate the model on its training data first, for example with defecteval.learners.platt_scaled."
        )


def require_one_of(name: str, value: object, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        raise InputError(f"{name} must be one of {', '.join(allowed)}; got {value!r}.")


def undefined(measure: str, reason: str) -> float:
    """Warn that a measure has no value, and return NaN."""
    if not _quiet.get():
        warnings.warn(f"{measure} is undefined: {reason}.", UndefinedMeasureWarning, stacklevel=3)
    return float("nan")


@contextmanager
def quietly() -> Iterator[None]:
    """Silence `undefined` in this thread alone, for callers that report NaNs themselves."""
    token = _quiet.set(True)
    try:
        yield
    finally:
        _quiet.reset(token)


def from_logits(logits: np.ndarray) -> np.ndarray:
    """Probabilities in the same order, even where different logits would round to one probability."""
    probability = np.exp(-np.logaddexp(0, -logits))
    if np.abs(logits).max() < 25:
        return np.asarray(probability)
    rank = np.unique(logits, return_inverse=True)[1]
    return np.asarray(probability.clip(rank * 1e-300, 1 - (rank.max() - rank) * 2.0**-53))

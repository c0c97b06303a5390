"""Logistic regression: a quick scikit-learn classifier, and exact leave-one-out."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from defecteval.errors import InputError
from defecteval.learners import designs, irls, ridge
from defecteval.learners.checks import BinaryClassifier, checked_for_loo, checked_for_predict, checked_weights
from defecteval.treatments import log1p


class LogisticClassifier(BinaryClassifier):
    """Logistic regression on standardised metrics.

    It is scikit-learn's pipeline of those two steps, solved exactly and with far less overhead per fit.

    Parameters
    ----------
    C : float, default=1.0
        The ridge penalty is 1 / `C`. None gives no penalty.
    """

    def __init__(self, C: float | None = 1.0) -> None:
        self.C = C

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        if self.C is not None and not self.C > 0:
            raise InputError(f"C must be above 0, or None for no penalty; got {self.C!r}.")
        metrics, defective = self._checked(X, y)
        weights, design = checked_weights(sample_weight, len(defective)), self._design(metrics)
        self.mean_, self.scale_ = designs.moments(design, weights / weights.sum())
        designs.standardise(design, self.mean_, self.scale_)
        penalty = 1 / self.C if self.C else 0.0
        if penalty >= ridge.LEAST_PENALTY:
            self.coefficients_ = ridge.fit(design, defective, weights, penalty)
        else:
            self.coefficients_ = np.empty(len(design))
            irls.fit(design, defective, weights, penalty, self.coefficients_)
        return self

    def _scores(self, X: ArrayLike) -> np.ndarray:
        design = self._design(checked_for_predict(self, X, allow_missing=False))
        designs.standardise(design, np.array(self.mean_), np.array(self.scale_))
        # Rows that differ only by rounding then tie, where the processor would otherwise decide their order.
        return np.asarray(irls.probabilities(design.round(10), np.array(self.coefficients_)))

    def _design(self, metrics: np.ndarray) -> np.ndarray:
        return designs.of_values(metrics)


class LogLogistic(LogisticClassifier):
    """Logistic regression on standardised log(1 + x).

    Parameters
    ----------
    C : float, default=1.0
        The ridge penalty is 1 / `C`. None gives no penalty.
    """

    def _design(self, metrics: np.ndarray) -> np.ndarray:
        return designs.of_values(log1p(metrics))


def loo_logistic(X: ArrayLike, y: ArrayLike) -> np.ndarray:
    """Each module's probability from an unpenalised fit to all the others, as R's `glm` gives it.

    Parameters
    ----------
    X : array-like
        The metrics, with a row per module. No value may be missing.
    y : array-like
        The truth for each module: booleans, 0 and 1, or counts of defects.
    """
    return loo_logistic_folds(X, y)[0]


def loo_logistic_folds(X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """`loo_logistic`'s scores, and which folds were separable; those score near 0 or 1.

    Parameters
    ----------
    X : array-like
        The metrics, with a row per module. No value may be missing.
    y : array-like
        The truth for each module: booleans, 0 and 1, or counts of defects.

    Returns
    -------
    tuple
        Two arrays with a value per module: its score, and whether a line separates the classes of the other modules.
    """
    metrics, labels = checked_for_loo(X, y)
    distinct, inverse, counts = np.unique(
        np.column_stack([metrics, labels]), axis=0, return_inverse=True, return_counts=True
    )
    design = np.ones(distinct.shape[::-1])
    design[1:], truth, copies = distinct[:, :-1].T, distinct[:, -1] > 0, counts.astype(np.float64)
    # Constants are aliased.
    design = design[np.ptp(design, axis=1).astype(bool) | (np.arange(len(design)) == 0)]
    full = np.empty(len(design))
    is_separable = irls.fit(design, truth, copies, 0.0, full)
    covariance = np.full((len(design),) * 2, np.nan) if is_separable else _covariance(design, copies, full)
    scores, separable = np.empty(len(truth)), np.empty(len(truth), np.bool_)
    irls.leave_each_out(design, truth, copies, full, covariance, scores, separable)
    return scores[inverse.ravel()], separable[inverse.ravel()]


def _covariance(design: np.ndarray, copies: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """The inverse of the curvature; NaN, which sends every fold to a cold start, if it cannot be trusted."""
    p = irls.probabilities(design, coefficients)
    curvature = np.einsum("in,jn->ij", design * (copies * p * (1 - p)), design)
    scale = np.sqrt(np.diag(curvature)).clip(1e-150)
    scales = np.outer(scale, scale)
    if np.linalg.cond(curvature / scales) > 1e12:
        return np.full_like(curvature, np.nan)
    return np.asarray(np.linalg.inv(curvature / scales) / scales)

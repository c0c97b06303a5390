"""Scores from any scikit-learn classifier."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from defecteval import limits
from defecteval.errors import InputError


def platt_scaled(classifier: Any, *, folds: int = 5) -> Any:
    """A `CalibratedClassifierCV` whose sigmoid is fitted on held-out *training* folds.

    Parameters
    ----------
    classifier : estimator
        A scikit-learn classifier.
    folds : int, default=5
        The number of folds into which the training rows are divided.
    """
    from sklearn.calibration import CalibratedClassifierCV

    return CalibratedClassifierCV(classifier, method="sigmoid", cv=folds, ensemble=False)


def loo_scores(classifier: Any, X: ArrayLike, y: ArrayLike) -> np.ndarray:
    """Each module's probability from the classifier fitted to all the others: one fit per module."""
    from sklearn.model_selection import LeaveOneOut, cross_val_predict

    labels = np.asarray(y) > 0
    limits.enforce("LOO_ROWS", len(labels), "The number of modules for exact leave-one-out")
    if not hasattr(classifier, "predict_proba"):
        raise InputError(
            f"{type(classifier).__name__} gives no probabilities. Wrap it in defecteval.learners.platt_scaled."
        )
    return np.asarray(
        cross_val_predict(classifier, X, labels, cv=LeaveOneOut(), method="predict_proba")[:, 1]
    )

"""Ni, Xia, Lo, Chen and Gu, EASC: a classifier's flags first, and size within them."""

from typing import Any, Self

import numpy as np

from defecteval.data.rows import Rows, Training
from defecteval.interface import BaseTechnique
from defecteval.learners.baselines import sizes_for
from defecteval.metrics.alberg import relative_risk
from defecteval.techniques.learner import as_amounts, flags, trained


class EASC(BaseTechnique):
    """Ni, Xia, Lo, Chen and Gu: the rows that a classifier flags come before the rest.

    Within each group the order is by probability x size, and for the effort measures by probability / (size + one
    line).

    Parameters
    ----------
    learner : estimator or technique
        The scikit-learn classifier, or technique, that gives the probabilities and the flags.
    """

    kind = "ranking"
    threshold_ = 0.75  # between the two groups

    def __init__(self, learner: Any) -> None:
        self.learner = learner

    def fit(self, train: Training) -> Self:
        self.model_ = trained(self.learner, train)
        return self

    def predict(self, test: Rows) -> np.ndarray:
        size, scores = sizes_for(self, test), self.model_.predict(test)
        flagged, probability = flags(self.model_, scores), as_amounts(self.model_, scores)
        self.chosen_ = self.model_.chosen_
        self.risk_ = _flagged_first(flagged, relative_risk(probability, size + _one_line(size)))
        return _flagged_first(flagged, probability * size)


def _one_line(size: np.ndarray) -> float:
    """1 if the sizes count lines. In any other unit, the smallest step between them."""
    return 1.0 if (size % 1 == 0).all() else float(np.diff(np.unique(np.append(size, 0))).min())


def _flagged_first(flagged: np.ndarray, value: np.ndarray) -> np.ndarray:
    # Ranks, because the probabilities of naive Bayes are often too small to survive a sum.
    distinct, rank = np.unique(value, return_inverse=True)
    return np.asarray(flagged + rank / (2 * len(distinct)))

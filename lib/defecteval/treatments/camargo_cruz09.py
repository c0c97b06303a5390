"""Camargo Cruz and Ochimizu (2009): give each metric the same median on both sides, on a log scale."""

import numpy as np

from defecteval.data.rows import Training
from defecteval.treatments.base import Treatment
from defecteval.treatments.columns import log1p, medians


class CamargoCruz09(Treatment):
    """Take log(1 + x), and shift the training values by median(test) - median(train).

    Parameters
    ----------
    lower_median : bool, default=False
        Take the smaller of the two middle values instead of their mean.
    """

    def __init__(self, lower_median: bool = False) -> None:
        self.lower_median = lower_median

    def prepare(self, train: Training) -> Training:
        train = train.replace(X=log1p(train.X))
        self.medians_ = medians(train.X, lower=self.lower_median)
        return train

    def adapt(self, train: Training, test: np.ndarray) -> tuple[Training, np.ndarray]:
        logs = log1p(test)
        return train.replace(X=train.X + self._shift(logs)), logs

    def adapt_test_side(self, train: Training, test: np.ndarray) -> tuple[Training, np.ndarray]:
        logs = log1p(test)
        return train, logs - self._shift(logs)

    def _shift(self, logs: np.ndarray) -> np.ndarray:
        shift = medians(logs, lower=self.lower_median) - self.medians_
        return np.where(np.isnan(shift), 0.0, shift)

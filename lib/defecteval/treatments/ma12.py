"""Ma, Luo, Zeng and Chen (2012): weight training rows by how well they fit the test release's ranges."""

import numpy as np

from defecteval.data.rows import Training
from defecteval.errors import CannotApply
from defecteval.treatments.base import Treatment


class Ma12(Treatment):
    """Weight each training row by how many of its metrics lie within the test release's ranges.

    A row with s of its p metrics inside the test release's [min, max] weighs `s / (p - s + 1) ** exponent`. Weights are
    rescaled to mean 1.

    Parameters
    ----------
    exponent : float, default=2
        The higher it is, the faster a row loses weight for each metric outside the range.
    """

    def __init__(self, exponent: float = 2) -> None:
        self.exponent = exponent

    def prepare(self, train: Training) -> Training:
        self.columns_ = np.ascontiguousarray(train.X.T)
        return train

    def adapt(self, train: Training, test: np.ndarray) -> tuple[Training, np.ndarray]:
        low, high = np.fmin.reduce(test)[:, None], np.fmax.reduce(test)[:, None]
        inside = ((self.columns_ >= low) & (self.columns_ <= high)).sum(axis=0, dtype=np.uint16)
        s = np.arange(len(train.metrics) + 1.0)
        weights = (s / (s[-1] - s + 1) ** self.exponent)[inside]
        if train.weights is not None:
            weights *= train.weights
        if not weights.any():
            raise CannotApply("no training value lies within the test release's ranges")
        return train.replace(weights=weights / weights.mean()), test

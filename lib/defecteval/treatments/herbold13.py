"""Herbold (2013): train on the releases whose metrics are distributed most like the test release's."""

import math

import numpy as np

from defecteval.data.rows import Training
from defecteval.errors import CannotApply, InputError
from defecteval.treatments.base import Treatment
from defecteval.treatments.columns import min_max


class Herbold13(Treatment):
    """Min-max scale each release by itself, keep the nearest releases, and weight the two classes equally.

    A release is described by its metrics' means and SDs, and those nearest to the test release are kept. The metrics
    must be complete: put `Impute` first.

    Parameters
    ----------
    keep : float, default=30
        A number of training releases, or a share of them below 1. Releases as near as the last one kept all count.
    """

    def __init__(self, keep: float = 30) -> None:
        self.keep = keep

    def prepare(self, train: Training) -> Training:
        if not self.keep > 0:
            raise InputError(f"keep must be a number of releases or a share, above 0; got {self.keep!r}.")
        if train.release is None:
            raise InputError("Herbold13 needs each row's release, which an earlier treatment dropped.")
        scaled, self.releases_, self.descriptions_ = np.empty(train.X.shape), np.unique(train.release), []
        self.release_ = train.release
        for release in self.releases_:
            rows = train.release == release
            scaled[rows] = own = min_max(train.X[rows])
            self.descriptions_.append(_description(own))
        return train.replace(X=scaled)

    def adapt(self, train: Training, test: np.ndarray) -> tuple[Training, np.ndarray]:
        test = min_max(test)
        descriptions = min_max(np.array([_description(test), *self.descriptions_]))
        distance = np.square(descriptions[1:] - descriptions[0]).sum(axis=1).round(9)
        wanted = math.ceil(round(self.keep * len(distance), 9) if self.keep < 1 else self.keep)
        if wanted < len(distance):
            train = train.take(
                np.isin(self.release_, self.releases_[distance <= np.sort(distance)[wanted - 1]])
            )
        defective, weights = train.y > 0, np.ones(len(train)) if train.weights is None else train.weights
        totals = np.bincount(defective, weights, minlength=2)
        if not totals.all():
            raise CannotApply("the nearest releases lack one of the two classes")
        return train.replace(weights=weights * (len(train) / 2 / totals)[defective.astype(int)]), test


def _description(scaled: np.ndarray) -> np.ndarray:
    # Scaling across the releases would blow the rounding of equal values up to a full difference.
    return np.append(scaled.mean(axis=0), scaled.std(axis=0, ddof=min(1, len(scaled) - 1))).round(12)

"""Turhan, Menzies, Bener and Di Stefano (2009): train on the test rows' nearest neighbours."""

from numbers import Integral

import numpy as np

from defecteval.data.rows import Training
from defecteval.errors import InputError
from defecteval.treatments.base import Treatment
from defecteval.treatments.columns import distinct_rows, log1p
from defecteval.treatments.memo import Memo, checksum
from defecteval.treatments.neighbours import TIE

BLOCK = 4_000_000  # differences held at a time
_SEARCHES: Memo[np.ndarray] = Memo(256)


class Turhan09(Treatment):
    """Take log(1 + x), and keep each training row that is among some test row's `k` nearest (Euclidean).

    Rows as near as the k-th all count. The metrics must be complete: put `Impute` first.

    Parameters
    ----------
    k : int, default=10
        How many neighbours each test row picks.
    """

    distinct_: np.ndarray
    position_: np.ndarray
    copies_: np.ndarray
    checksum_: bytes

    def __init__(self, k: int = 10) -> None:
        self.k = k

    def prepare(self, train: Training) -> Training:
        if not isinstance(self.k, Integral) or self.k < 1:
            raise InputError(f"k must be a whole number, 1 or more; got {self.k!r}.")
        train = train.replace(X=log1p(train.X))
        self.distinct_, self.position_ = distinct_rows(train.X)
        self.copies_ = np.bincount(self.position_)
        self.checksum_ = checksum(self.distinct_, self.copies_)
        return train

    def adapt(self, train: Training, test: np.ndarray) -> tuple[Training, np.ndarray]:
        logs = log1p(test)
        near = _SEARCHES.get((self.checksum_, checksum(logs), self.k), lambda: self._near(logs))
        return train.take(near[self.position_]), logs

    def _near(self, test: np.ndarray) -> np.ndarray:
        from sklearn.neighbors import NearestNeighbors

        points, seekers = self.distinct_, distinct_rows(test)[0]
        search = NearestNeighbors(algorithm="brute").fit(points)
        near, n_candidates = np.zeros(len(points), bool), self.k + 3
        while len(seekers):
            n_candidates, unsettled = min(n_candidates, len(points)), []
            for block in np.array_split(seekers, 1 + seekers.size * n_candidates // BLOCK):
                candidates = search.kneighbors(block, n_candidates, return_distance=False)
                # The search's own distances are too rough to show ties.
                distance = np.square(points[candidates] - block[:, None]).sum(axis=2)
                inside = distance <= self._kth(distance, self.copies_[candidates]) * (1 + TIE)
                near[candidates[inside]] = True
                unsettled.append(block[inside[:, -1] & (n_candidates < len(points))])
            seekers, n_candidates = np.concatenate(unsettled), 4 * n_candidates
        return near

    def _kth(self, distance: np.ndarray, copies: np.ndarray) -> np.ndarray:
        """Per row, the distance of the k-th nearest; infinite if there are fewer."""
        order = distance.argsort(axis=1)
        enough = np.take_along_axis(copies, order, axis=1).cumsum(axis=1) >= self.k
        return np.asarray(np.where(enough, np.sort(distance, axis=1), np.inf).min(axis=1, keepdims=True))

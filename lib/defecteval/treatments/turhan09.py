"""Turhan, Menzies, Bener and Di Stefano (2009): train on the test rows' nearest neighbours."""

from collections.abc import Callable
from functools import cache
from numbers import Integral

import numpy as np

from defecteval.data.rows import Training
from defecteval.errors import InputError
from defecteval.treatments.base import Treatment
from defecteval.treatments.columns import log1p
from defecteval.treatments.memo import Memo, checksum
from defecteval.treatments.neighbours import Neighbours

_SEARCHES: Memo[np.ndarray] = Memo(256)


class Turhan09(Treatment):
    """Take log(1 + x), and keep each training row that is among some test row's `k` nearest (Euclidean).

    Rows as near as the k-th all count. The metrics must be complete: put `Impute` first.

    Parameters
    ----------
    k : int, default=10
        How many neighbours each test row picks.
    """

    def __init__(self, k: int = 10) -> None:
        self.k = k

    def prepare(self, train: Training) -> Training:
        if not isinstance(self.k, Integral) or self.k < 1:
            raise InputError(f"k must be a whole number, 1 or more; got {self.k!r}.")
        train = train.replace(X=log1p(train.X))
        self.search_: Callable[[], Neighbours] = cache(lambda: Neighbours(train.X))
        self.checksum_: bytes = checksum(train.X)
        return train

    def adapt(self, train: Training, test: np.ndarray) -> tuple[Training, np.ndarray]:
        logs = log1p(test)
        key = (self.checksum_, checksum(logs), self.k)
        return train.take(_SEARCHES.get(key, lambda: self.search_().nearest_to(logs, self.k))), logs

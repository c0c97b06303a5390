"""Folds by time, for a search inside a technique. For folds by project use scikit-learn's GroupKFold."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils.metadata_routing import MetadataRequest

from defecteval.errors import InputError


@dataclass
class TimeFolds:
    """A `cv=` whose folds each train on the past and validate on what came next.

    Undated rows are left out. Where the data says when defects became known, a fold trains on those known at its end.

    Attributes
    ----------
    n_splits : int
        The number of folds. The distinct dates are cut into `n_splits` + 1 runs, so a release is never divided.

    Examples
    --------
    >>> dates = np.array(["2003", "2001", "2002", "2001"], "datetime64[ns]")
    >>> [(train.tolist(), test.tolist()) for train, test in TimeFolds(2).split(dates=dates)]
    [([1, 3], [2]), ([1, 2, 3], [0])]
    """

    n_splits: int = 3

    def __post_init__(self) -> None:
        if self.n_splits < 1:
            raise InputError(f"n_splits must be 1 or more, got {self.n_splits!r}.")

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None, dates: Any = None) -> int:
        return self.n_splits

    def split(
        self, X: Any = None, y: Any = None, groups: Any = None, dates: Any = None
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each fold's training and validation positions. Inside a technique, the library supplies `dates`."""
        if dates is None:
            raise InputError("TimeFolds needs each row's date. Use it in a technique, or route dates= to it.")
        dates = np.asarray(dates, "datetime64[ns]")
        distinct = np.unique(dates[~np.isnat(dates)])
        if len(distinct) <= self.n_splits:
            raise InputError(
                f"{self.n_splits} folds by time need more than {len(distinct)} distinct date(s)."
            )
        for run in np.array_split(distinct, self.n_splits + 1)[1:]:
            yield np.flatnonzero(dates < run[0]), np.flatnonzero((dates >= run[0]) & (dates <= run[-1]))

    def get_metadata_routing(self) -> MetadataRequest:
        request = MetadataRequest(owner=type(self).__name__)
        request.split.add_request(param="dates", alias=True)
        return request

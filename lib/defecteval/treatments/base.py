"""What a treatment is given, and what it may do. There is no way to hand it the test labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from defecteval.data import Release
from defecteval.errors import InputError


@dataclass(frozen=True, eq=False)
class Training:
    """Training data. Its arrays are shared and read-only: make changed copies with the methods below."""

    X: np.ndarray
    y: np.ndarray  # true where defective; counts of defects when the learner is a regressor
    release: np.ndarray  # each row's position in `releases`
    releases: tuple[str, ...]
    metrics: tuple[str, ...]
    weights: np.ndarray | None = None

    def __post_init__(self) -> None:
        for name in ("X", "y", "release", "weights"):
            if (array := getattr(self, name)) is not None:
                object.__setattr__(self, name, read_only(array))

    @classmethod
    def of(cls, releases: Sequence[Release], *, counts: bool = False) -> Self:
        """The releases' rows, pooled."""
        return cls(
            X=np.concatenate([release.X for release in releases], dtype=np.float64),
            y=np.concatenate([release.defects if counts else release.y for release in releases]),
            release=np.repeat(np.arange(len(releases)), [len(release) for release in releases]),
            releases=tuple(release.name for release in releases),
            metrics=releases[0].metrics,
        )

    def replace(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def take(self, rows: np.ndarray) -> Self:
        """Only these rows, given as a mask or as positions."""
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, X=self.X[rows], y=self.y[rows], release=self.release[rows], weights=weights)

    def keep_metrics(self, columns: Sequence[Any] | np.ndarray) -> Self:
        """Only these metrics, given as names, positions or a mask. Unchanged test metrics are narrowed to match."""
        if absent := [name for name in columns if isinstance(name, str) and name not in self.metrics]:
            raise InputError(f"There is no metric {absent[0]!r}; there are {', '.join(self.metrics)}.")
        kept = np.array([self.metrics.index(each) if isinstance(each, str) else each for each in columns])
        return replace(self, X=self.X[:, kept], metrics=tuple(np.array(self.metrics)[kept].tolist()))


def read_only(values: Any) -> np.ndarray:
    array = np.asarray(values)
    if array.flags.writeable:
        array = array.view()
        array.flags.writeable = False
    return array


class Treatment(BaseEstimator):
    """Changes the data before a learner sees it. Override `prepare`, `adapt` or both.

    Each training set gets a fresh copy, so `prepare` may keep on `self` what `adapt` needs.
    Raise `defecteval.CannotApply` to have an evaluation skipped and listed.
    """

    def prepare(self, train: Training) -> Training:
        """The part that does not depend on the test release; it runs once per training set."""
        return train

    def adapt(self, train: Training, test: np.ndarray) -> tuple[Training, np.ndarray]:
        """The training data and the test metrics for one test release."""
        return train, test

    def adapt_for_trees(self, train: Training, test: np.ndarray) -> tuple[Training, np.ndarray]:
        """`adapt` for a learner that is indifferent to each metric's origin and unit.

        A shift of the training data can then be moved to the test side, and one model serves every test.
        """
        return self.adapt(train, test)

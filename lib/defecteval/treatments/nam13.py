"""Nam, Pan and Kim (2013), TCA+: choose a scaling by rule, then find components that both sides share."""

from typing import Any, NamedTuple, Self

import numpy as np

from defecteval.data.rows import Training
from defecteval.errors import CannotApply
from defecteval.treatments.base import Treatment
from defecteval.treatments.columns import distinct_rows
from defecteval.treatments.memo import Memo, checksum

SAMPLE = 1000  # rows whose distances describe a side
NULL = 1e-13  # of the largest eigenvalue
_DESCRIPTIONS: Memo[np.ndarray] = Memo(1024)  # a release is tested with many training sets


class Nam13(Treatment):
    """Scale both sides as the rules of TCA+ say, and replace the metrics by transfer components.

    Those are mixes of the metrics on which the training and the test rows look alike. The metrics must be complete: put
    `Impute` first.

    Parameters
    ----------
    n_components : int, default=5
        How many components to keep, at most.
    random_state : int, optional
        Seeds the sample of 1,000 rows that the rules look at, where a side has more.
    """

    def __init__(self, n_components: int = 5, random_state: int | None = None) -> None:
        self.n_components, self.random_state = n_components, random_state

    def prepare(self, train: Training) -> Training:
        self.source_ = Side.of(train.X, self.random_state)
        return train

    def adapt(self, train: Training, test: np.ndarray) -> tuple[Training, np.ndarray]:
        sides = _scaled(self.source_, Side.of(test, self.random_state))
        loadings = transfer_components(*sides, self.n_components)
        names = tuple(f"component {number + 1}" for number in range(loadings.shape[1]))
        projected, test = (side.projected(loadings) for side in sides)
        return train.replace(X=projected, metrics=names), test


class Side(NamedTuple):
    """What TCA+ needs of the training or the test rows. They are scaled as (x - origin) / unit, but never copied."""

    columns: np.ndarray
    mean: np.ndarray
    scatter: np.ndarray
    low: np.ndarray
    spread: np.ndarray
    description: np.ndarray
    origin: Any = 0.0
    unit: Any = 1.0

    @classmethod
    def of(cls, X: np.ndarray, seed: int | None) -> Self:
        columns, centred = np.ascontiguousarray(X.T), X - (mean := X.mean(axis=0))
        description = _DESCRIPTIONS.get((checksum(X), seed), lambda: _description(X, seed))
        return cls(columns, mean, centred.T @ centred, X.min(axis=0), np.ptp(X, axis=0), description)

    def standardised_by(self, other: "Side") -> Self:
        sd = np.sqrt(other.scatter.diagonal() / max(other.description[0] - 1, 1))
        return self._replace(origin=other.mean, unit=np.where(other.spread > 0, sd, np.inf))

    def min_max(self) -> Self:
        return self._replace(origin=self.low, unit=np.where(self.spread > 0, self.spread, np.inf))

    def moments(self) -> tuple[float, np.ndarray, np.ndarray]:
        """Of the scaled rows: their number, their mean and their scatter about it."""
        mean = (self.mean - self.origin) / self.unit
        return self.description[0], mean, self.scatter / np.outer(self.unit, self.unit)

    def projected(self, loadings: np.ndarray) -> np.ndarray:
        weights = loadings.T / self.unit
        # Unlike a matrix product, einsum gives equal rows equal results.
        return np.einsum("cm,mr->cr", weights, self.columns).T - (weights * self.origin).sum(axis=1)


def _description(X: np.ndarray, seed: int | None) -> np.ndarray:
    """The number of rows, and the mean, SD, minimum and maximum of the distances between them."""
    from scipy.spatial.distance import pdist

    sample = X
    if len(X) > SAMPLE:
        distinct, position = distinct_rows(X)
        sample = distinct[np.random.default_rng(seed).choice(np.sort(position), SAMPLE, replace=False)]
    distances = pdist(sample) if len(X) > 1 else np.zeros(1)
    return np.array([len(X), distances.mean(), distances.std(), distances.min(), distances.max()])


def _scaled(train: Side, test: Side) -> tuple[Side, Side]:
    """By the first rule that fits the ratios of the descriptions, test over training."""
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.where(test.description == train.description, 1, test.description / train.description)
    (count, mean, sd, least, most), high, low = ratios, 1.6, 0.4
    if 0.9 <= mean <= 1.1 and 0.9 <= sd <= 1.1:
        return train, test
    if all(ratio > high or ratio < low for ratio in (count, least, most)):
        return train.min_max(), test.min_max()
    if (sd > high and count < 0.9) or (sd < low and count > 1.1):
        return train.standardised_by(train), test.standardised_by(train)
    if (sd > high and count > high) or (sd < low and count < low):
        return train.standardised_by(test), test.standardised_by(test)
    return train.standardised_by(train), test.standardised_by(test)


def transfer_components(train: Side, test: Side, n_components: int) -> np.ndarray:
    """A column of loadings per component of linear-kernel TCA. Its n x n problem is solved in the metrics' space."""
    counts, means, scatters = map(np.array, zip(train.moments(), test.moments(), strict=True))
    within, apart = scatters.sum(axis=0), means[0] - means[1]
    scatter = within + np.outer(apart, apart) * counts.prod() / counts.sum()
    if not scatter.any():
        raise CannotApply("every metric is constant")
    basis = _root(within + (counts * means.T) @ means)
    gap = basis.T @ apart

    # An inverse root of gap gap' + I, which shrinks the gap's own direction. A sum would round the I away.
    whitening = np.linalg.qr(gap[:, None], mode="complete")[0]
    whitening[:, 0] /= np.sqrt(1 + gap @ gap)
    # Singular vectors of a root, since a square would lose all but the largest metric.
    directions = whitening @ np.linalg.svd(_root(scatter).T @ basis @ whitening)[2][:n_components].T
    loadings = basis @ (directions / np.linalg.norm(directions, axis=0))
    largest = loadings[np.abs(loadings).argmax(axis=0), np.arange(loadings.shape[1])]
    return np.asarray(loadings * np.sign(largest))


def _root(square: np.ndarray) -> np.ndarray:
    """B with B B' = `square`, in which a metric keeps its digits beside one that is a billion times larger."""
    scale = np.sqrt(square.diagonal())
    unit, order = np.where(scale > 0, scale, 1), np.argsort(-scale)
    values, vectors = np.linalg.eigh(square / np.outer(unit, unit))
    kept = values > NULL * values[-1]
    root = scale[:, None] * vectors[:, kept] * np.sqrt(values[kept])
    return np.asarray(np.linalg.qr(root[order].T)[1].T[order.argsort()])

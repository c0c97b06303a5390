"""Nam, Pan and Kim (2013), TCA+: choose a scaling by rule, then find components that both sides share."""

import numpy as np

from defecteval.data.rows import Training
from defecteval.errors import CannotApply
from defecteval.treatments.base import Treatment
from defecteval.treatments.columns import distinct_rows, min_max, standardiser, z_scores

SAMPLE = 1000  # rows whose distances describe a side
NULL = 1e-13  # of the largest eigenvalue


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
        self.description_ = self._description(train.X)
        return train

    def adapt(self, train: Training, test: np.ndarray) -> tuple[Training, np.ndarray]:
        ours, theirs = self._description(test), self.description_
        with np.errstate(divide="ignore", invalid="ignore"):
            source, target = _scaled(train.X, test, *np.where(ours == theirs, 1, ours / theirs))
        loadings = transfer_components(source, target, self.n_components)
        names = tuple(f"component {number + 1}" for number in range(loadings.shape[1]))
        # Unlike a matrix product, einsum gives equal rows equal results.
        source, target = (np.einsum("rm,mc->rc", side, loadings) for side in (source, target))
        return train.replace(X=source, metrics=names), target

    def _description(self, X: np.ndarray) -> np.ndarray:
        """The number of rows, and the mean, SD, minimum and maximum of the distances between them."""
        from scipy.spatial.distance import pdist

        sample = X
        if len(X) > SAMPLE:
            distinct, position = distinct_rows(X)
            rng = np.random.default_rng(self.random_state)
            sample = distinct[rng.choice(np.sort(position), SAMPLE, replace=False)]
        distances = pdist(sample) if len(X) > 1 else np.zeros(1)
        return np.array([len(X), distances.mean(), distances.std(), distances.min(), distances.max()])


def _scaled(
    train: np.ndarray, test: np.ndarray, count: float, mean: float, sd: float, least: float, most: float
) -> tuple[np.ndarray, np.ndarray]:
    """The first rule that fits the ratios, test over training."""
    high, low = 1.6, 0.4
    if 0.9 <= mean <= 1.1 and 0.9 <= sd <= 1.1:
        return train, test
    if all(ratio > high or ratio < low for ratio in (count, least, most)):
        return min_max(train), min_max(test)
    if (sd > high and count < 0.9) or (sd < low and count > 1.1):
        scale = standardiser(train)
    elif (sd > high and count > high) or (sd < low and count < low):
        scale = standardiser(test)
    else:
        return z_scores(train), z_scores(test)
    return scale(train), scale(test)


def transfer_components(train: np.ndarray, test: np.ndarray, n_components: int) -> np.ndarray:
    """A column of loadings per component of linear-kernel TCA. Its n x n problem is solved in the metrics' space."""
    gram = train.T @ train + test.T @ test
    values, vectors = np.linalg.eigh(gram)
    if not (kept := values > NULL * values[-1]).any():
        raise CannotApply("every metric is constant")
    basis = vectors[:, kept] * np.sqrt(values[kept])
    total, n = train.sum(axis=0) + test.sum(axis=0), len(train) + len(test)
    scatter = basis.T @ (gram - np.outer(total, total) / n) @ basis
    gap = basis.T @ (train.mean(axis=0) - test.mean(axis=0))

    # The inverse root of gap gap' + I, in closed form: with raw metrics the sum would round the I away.
    root = np.sqrt(1 + gap @ gap)
    whitening = np.eye(len(gap)) - np.outer(gap, gap) / (root * (1 + root))
    directions = whitening @ np.linalg.eigh(whitening @ scatter @ whitening)[1][:, ::-1][:, :n_components]
    loadings = basis @ (directions / np.linalg.norm(directions, axis=0))
    largest = loadings[np.abs(loadings).argmax(axis=0), np.arange(loadings.shape[1])]
    return np.asarray(loadings * np.sign(largest))

"""Balance the classes by dropping rows."""

import numpy as np

from defecteval.data.rows import Training
from defecteval.treatments.base import Treatment


def balanced_rows(y: np.ndarray, seed: int | None) -> np.ndarray:
    """The positions of the smaller class and of as many of the larger, drawn at random; in order.

    Parameters
    ----------
    y : ndarray
        Each row's label; above 0 means defective.
    seed : int
        Of the draw. None gives another draw each time.
    """
    smaller, larger = sorted((np.flatnonzero(y > 0), np.flatnonzero(y <= 0)), key=len)
    return np.sort(
        np.append(smaller, np.random.default_rng(seed).choice(larger, len(smaller), replace=False))
    )


class Undersample(Treatment):
    """Drop random training rows of the larger class until both are equally large.

    Parameters
    ----------
    random_state : int, optional
        The seed of the draw.
    """

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def prepare(self, train: Training) -> Training:
        return train.take(balanced_rows(train.y, self.random_state))

"""Rankings that need no training: by size alone, or at random."""

import hashlib

import numpy as np
from sklearn.base import BaseEstimator

from defecteval.data import Release
from defecteval.errors import InputError


class Baseline(BaseEstimator):
    """Usable wherever a technique is. Its scores are a ready-made ranking, never divided by size,
    spread so that those above 0.5 are the modules it flags. Modules of equal size share a score."""

    flags = 0.5  # the share of modules flagged

    def priority(self, size: np.ndarray) -> np.ndarray:
        """Higher for the modules to read first."""
        raise NotImplementedError

    def scores(self, size: np.ndarray) -> np.ndarray:
        _, group, counts = np.unique(
            self.priority(np.asarray(size, dtype=np.float64)), return_inverse=True, return_counts=True
        )
        mid_rank = (counts.cumsum() - counts / 2) / len(size)
        return np.asarray(np.interp(mid_rank, [0, 1 - self.flags, 1], [0, 0.5, 1]).round(12)[group])

    def score_release(self, release: Release) -> np.ndarray:
        if release.size is None or np.isnan(release.size).any():
            raise InputError(
                f"{type(self).__name__} needs the size of every module of {release.name}. Name its column "
                "with size= (--size)."
            )
        return self.scores(release.size)


class ManualDown(Baseline):
    """Large modules first; flags the larger half."""

    def priority(self, size: np.ndarray) -> np.ndarray:
        return size


class ManualUp(Baseline):
    """Small modules first; flags the smaller half."""

    def priority(self, size: np.ndarray) -> np.ndarray:
        return -size


class ONE(Baseline):
    """Large modules first, but the largest, as many as fit in 20% of the code, go last in rising order.
    Flags the first 20% of modules. From the MATTER framework."""

    flags = 0.2

    def priority(self, size: np.ndarray) -> np.ndarray:
        sizes, group, counts = np.unique(size, return_inverse=True, return_counts=True)
        this_large_or_larger = (sizes * counts)[::-1].cumsum()[::-1]
        return np.where(5 * this_large_or_larger[group] <= size.sum(), -size - 1, size)


class Random(Baseline):
    """Uniform random scores, the same for the same modules and seed."""

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def priority(self, size: np.ndarray) -> np.ndarray:
        return self._draw(size)

    def score_release(self, release: Release) -> np.ndarray:
        return self._draw(release.X)

    def _draw(self, rows: np.ndarray) -> np.ndarray:
        content = hashlib.sha256(np.ascontiguousarray(rows).data).digest()
        return np.random.default_rng([self.random_state or 0, *content[:8]]).random(len(rows))

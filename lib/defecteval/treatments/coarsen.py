"""Bin weighted rows for scikit-learn's boosting, which takes many times as long over that as over its trees."""

import numpy as np

from defecteval.data.rows import Training
from defecteval.treatments.base import Treatment

BINS = 255


class Coarsen(Treatment):
    """Where the rows have weights, replace each metric of more than 255 values by its bin among weighted quantiles."""

    def prepare(self, train: Training) -> Training:
        self.edges_: dict[int, np.ndarray] = {}
        for metric, values in enumerate(() if train.weights is None else train.X.T):
            known = ~np.isnan(values)
            distinct, position = np.unique(values[known], return_inverse=True)
            if len(distinct) > BINS:
                below = np.bincount(position, np.asarray(train.weights)[known]).cumsum()
                # Weights that add up to a quantile must reach it, whatever the rounding of their sum.
                reached = (BINS * below / below[-1]).round(9)
                self.edges_[metric] = distinct[reached.searchsorted(np.arange(1, BINS))]
        return train.replace(X=self._binned(train.X)) if self.edges_ else train

    def adapt(self, train: Training, test: np.ndarray) -> tuple[Training, np.ndarray]:
        return train, self._binned(test)

    def _binned(self, X: np.ndarray) -> np.ndarray:
        binned = X.copy()
        for metric, edges in self.edges_.items():
            binned[:, metric] = np.where(np.isnan(X[:, metric]), np.nan, edges.searchsorted(X[:, metric]))
        return binned

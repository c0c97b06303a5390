"""Amasaki, Kawata and Yokogawa (2015): drop the metrics and rows that resemble no other."""

import numpy as np

from defecteval.data.rows import Training
from defecteval.treatments.base import Treatment
from defecteval.treatments.columns import filled, log1p, min_max
from defecteval.treatments.memo import Memo, checksum
from defecteval.treatments.neighbours import Neighbours

_SELECTIONS: Memo[tuple[np.ndarray, np.ndarray]] = Memo(256)


class Amasaki15(Treatment):
    """Amasaki, Kawata and Yokogawa (2015): drop the training metrics and rows that resemble no other.

    Take log(1 + x). Then, on min-max scaled training data, keep the metrics that are another metric's nearest
    neighbour, and then the rows that are another row's.

    Parameters
    ----------
    filters : bool, default=True
        False stops after the logarithm.
    """

    def __init__(self, filters: bool = True) -> None:
        self.filters = filters

    def prepare(self, train: Training) -> Training:
        train = train.replace(X=log1p(train.X))
        if not self.filters:
            return train
        metrics, rows = _SELECTIONS.get(checksum(train.X), lambda: _selection(train.X))
        return train.keep_metrics(metrics).take(rows)

    def adapt(self, train: Training, test: np.ndarray) -> tuple[Training, np.ndarray]:
        return train, log1p(test)


def _selection(logs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scaled = min_max(filled(logs))
    metrics = Neighbours(scaled.T).nearest_to_another()
    return metrics, Neighbours(scaled[:, metrics]).nearest_to_another()

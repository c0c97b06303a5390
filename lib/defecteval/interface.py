"""The one kind of technique. It has no way to reach a test label."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from defecteval.data.rows import Rows, Training


class BaseTechnique(BaseEstimator):
    """Learns from labelled training rows, and gives each unlabelled test row a score.

    Each training set gets a fresh copy, on which `fit` runs once and `predict` once per test release.
    Either may raise `defecteval.CannotApply` to have the evaluation skipped and listed.

    Attributes
    ----------
    kind : str
        What the scores are: "probabilities", "counts" of defects, "margins" on the scale of log-odds, or a "ranking",
        which is never divided by size. It is read after each `predict`.
    threshold_ : float
        A row is flagged when its score is above this. Left at None it is 0.5; for margins 0, and for a ranking the
        median score. It is read after each `predict`.
    chosen_ : dict
        Settings that the technique picked for itself, by name. It is read after each `predict`.
    risk_ : ndarray
        The order in which to read the rows for the effort measures, highest first, if the technique has one of its own.
        It is read after each `predict`.
    cache_key : str
        Your own code is never cached unless you set this. Change it whenever the code changes.
    """

    kind = "probabilities"
    threshold_: float | None = None
    chosen_: Mapping[str, Any] = MappingProxyType({})
    risk_: np.ndarray | None = None
    cache_key: str | None = None

    def fit(self, train: Training) -> Any:
        """Do all that depends on the training rows alone. A technique that needs none leaves this out.

        `train` is a `de.data.Training`, with the metrics in `train.X` and the labels in `train.y`.
        """

    def predict(self, test: Rows) -> np.ndarray:
        """An array of one score per row; higher means more likely to be defective.

        `test` is a `de.data.Rows`, with the metrics in `test.X` and no labels.
        """
        raise NotImplementedError(f"{type(self).__name__} must define predict(self, test).")

    def threshold_for(self, scores: np.ndarray) -> float:
        """The threshold that applies to the scores just returned."""
        if self.threshold_ is not None:
            return self.threshold_
        if self.kind == "ranking":
            return float(np.median(scores))
        return 0.0 if self.kind == "margins" else 0.5

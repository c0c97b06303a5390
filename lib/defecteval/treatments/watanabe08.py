"""Watanabe, Kaiya and Kaijiri (2008): give each metric the same mean on both sides."""

import numpy as np

from defecteval.data.rows import Training
from defecteval.errors import InputError
from defecteval.treatments.base import Treatment
from defecteval.treatments.columns import means


class Watanabe08(Treatment):
    """Multiply the test values by mean(train) / mean(test); a metric with a zero mean stays as it is.

    Parameters
    ----------
    scale : str, default="test"
        "test" does that. "training" multiplies the training values by mean(test) / mean(train) instead, and "each
        training release" does so release by release. With those two, a test mean of 0 makes the metric all 0, and a
        training mean of 0 makes it missing.
    """

    def __init__(self, scale: str = "test") -> None:
        self.scale = scale

    def prepare(self, train: Training) -> Training:
        if self.scale not in (allowed := ("test", "training", "each training release")):
            raise InputError(f"scale must be one of {allowed}, got {self.scale!r}.")
        self.means_ = means(train.X)
        if self.scale == "each training release":
            if train.release is None:
                raise InputError("Watanabe08 needs each row's release, which an earlier treatment dropped.")
            each = [means(train.X[train.release == number]) for number in range(len(train.releases))]
            self.means_ = np.array(each)[train.release]
        self.blanked_: dict[bytes, Training] = {}
        return train

    def adapt(self, train: Training, test: np.ndarray) -> tuple[Training, np.ndarray]:
        if self.scale == "test":
            return train, self._scaled(test)
        return train.replace(X=train.X * means(test) / np.where(self.means_ == 0, np.nan, self.means_)), test

    def adapt_test_side(self, train: Training, test: np.ndarray) -> tuple[Training, np.ndarray]:
        if self.scale != "training" or (factors := means(test) * self.means_).min() < 0:
            return self.adapt(train, test)
        # No cut can use a metric that scaling would wipe out, so each set of those needs its own tree.
        usable = factors > 0
        if usable.tobytes() not in self.blanked_:
            self.blanked_[usable.tobytes()] = train.replace(X=np.where(usable, train.X, 0.0))
        return self.blanked_[usable.tobytes()], self._scaled(test)

    def _scaled(self, test: np.ndarray) -> np.ndarray:
        own = means(test)
        return np.asarray(
            test * np.divide(self.means_, own, out=np.ones_like(own), where=own * self.means_ != 0)
        )

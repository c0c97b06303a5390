"""A sampler of imbalanced-learn as a treatment."""

from typing import Any

import numpy as np
from sklearn.base import clone

from defecteval.data.rows import Training
from defecteval.errors import InputError
from defecteval.treatments.base import Treatment


class Resample(Treatment):
    """Resample the training rows with anything that has `fit_resample`, such as SMOTE."""

    def __init__(self, sampler: Any) -> None:
        self.sampler = sampler

    def prepare(self, train: Training) -> Training:
        sampler = clone(self.sampler, safe=False)
        X, y = sampler.fit_resample(np.array(train.X), (train.y > 0).astype(np.int64))
        if hasattr(sampler, "sample_indices_"):  # copies, perhaps with noise, keep what is known of a row
            return train.take(sampler.sample_indices_).replace(X=X)
        if train.y.dtype != bool:
            raise InputError(
                f"{type(sampler).__name__} makes rows that have no count of defects, so it needs a classifier."
            )
        # Even if their number is the same, these are other rows.
        unknown = dict.fromkeys(("release", "size", "date", "module", "known"))
        return train.replace(X=X, y=y > 0, defects=y.astype(np.float64), **unknown)

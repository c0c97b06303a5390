"""Any measure as a scikit-learn scorer."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from defecteval.errors import InputError
from defecteval.experiment.technique import scores_of
from defecteval.metrics import lookup, measure


@dataclass(frozen=True)
class Scorer:
    name: str
    size: str | int | None
    threshold: float

    def __call__(self, estimator: Any, X: Any, y: Any) -> float:
        sizes = None
        if isinstance(self.size, str):
            if self.size not in getattr(X, "columns", ()):
                raise InputError(f"X has no column {self.size!r}. Pass a DataFrame, or size= as a position.")
            sizes = X[self.size]
        elif self.size is not None:
            sizes = np.asarray(X)[:, self.size]
        value = measure(self.name, y, scores_of(estimator, X), sizes, threshold=self.threshold)
        return value if lookup(self.name).better == "higher" else -value


def scorer(name: str, *, size: str | int | None = None, threshold: float = 0.5) -> Scorer:
    """A `scoring=` for GridSearchCV and cross_validate. A measure where lower is better is negated.

    Effort-aware measures read each module's untransformed size from the column `size` of X, a name or a position.
    """
    found = lookup(name)
    if found.better == "neither" or "training" in found.needs:
        raise InputError(
            f"{name} cannot be tuned for: it has no better direction, or needs the training data."
        )
    if "sizes" in found.needs and size is None:
        raise InputError(f"{name} needs size=, the name or position of the size column in X.")
    return Scorer(name, size, threshold)

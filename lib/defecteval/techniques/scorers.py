"""Any measure as a scikit-learn scorer."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.utils.metadata_routing import MetadataRequest

from defecteval.errors import InputError
from defecteval.metrics import Scored, lookup, measure
from defecteval.techniques import fitted


@dataclass
class Scorer:
    name: str
    size: str | int | None
    threshold: float | None

    def __call__(self, estimator: Any, X: Any, y: Any, sizes: Any = None) -> float:
        kind = fitted.kind_of(estimator)
        scores, own = fitted.scores(estimator, X, kind), fitted.own_threshold(estimator, kind)
        scored = Scored(y, scores, self._sizes(X) if sizes is None else sizes, kind=kind).cut_at(0.5)
        scored = scored if own is None else replace(scored, threshold=own)
        value = lookup(self.name).of(scored.cut_at(self.threshold))
        return value if lookup(self.name).better == "higher" else -value

    def get_metadata_routing(self) -> MetadataRequest:
        request = MetadataRequest(owner=type(self).__name__)
        if "sizes" in lookup(self.name).needs:
            request.score.add_request(param="sizes", alias=True)
        return request

    def _sizes(self, X: Any) -> Any:
        if isinstance(self.size, str):
            if self.size not in getattr(X, "columns", ()):
                raise InputError(f"X has no column {self.size!r}. Pass a DataFrame, or size= as a position.")
            return X[self.size]
        return None if self.size is None else np.asarray(X)[:, self.size]


def scorer(name: str, *, size: str | int | None = None, threshold: float | None = None) -> Any:
    """A `scoring=` for GridSearchCV, TunedThresholdClassifierCV and cross_validate.

    Parameters
    ----------
    name : str
        A measure. One where lower is better is negated.
    size : str or int, optional
        For effort-aware measures, the name or position of the size column. Inside a technique it is read before any
        treatment, and by default it is the corpus's own size.
    threshold : float, optional
        A module is flagged above this score; by default, where the estimator predicts a defect.
    """
    found = lookup(name)
    if found.better == "neither" or "training" in found.needs:
        raise InputError(
            f"{name} cannot be tuned for: it has no better direction, or needs the training data."
        )
    if found.needs == "a threshold" and threshold is None:
        from sklearn.metrics import make_scorer

        # Only a scorer of this kind lets scikit-learn tune a threshold.
        return make_scorer(_of_flags, greater_is_better=found.better == "higher", name=name)
    return Scorer(name, size if "sizes" in found.needs else None, threshold)


def _of_flags(y: Any, flagged: Any, name: str) -> float:
    return measure(name, y, flagged)

"""One model's scores on one set of modules: what every measure is computed from."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from defecteval.errors import InputError
from defecteval.metrics import effort, roc
from defecteval.metrics.alberg import AlbergCurve, relative_risk
from defecteval.metrics.curve import ThresholdCurve, threshold_curve
from defecteval.metrics.discrete import Confusion, confusion
from defecteval.metrics.inputs import from_logits

KINDS = ("probabilities", "counts", "margins", "ranking")


@dataclass(frozen=True, eq=False)
class Scored:
    """One model's scores on one set of modules: what every measure is computed from.

    Work that several measures share is done once.

    Attributes
    ----------
    y : array-like
        The truth for each module: booleans, 0 and 1, or counts of defects.
    score : array-like
        One per module; higher means more likely to be defective.
    size : array-like
        Each module's size. Only the effort-aware measures need it.
    threshold : float
        A module is flagged when its score is above this. With None the scores are not cut anywhere.
    kind : str
        "probabilities", "counts", "margins" or "ranking". A file's scores may be "unknown", and have no effort
        measures.
    training : Scored
        A `Scored` of the same model on its training data, if there is one.
    order : array-like
        A ready-made order for the effort measures, as a value per module. The highest is read first.
    """

    y: Any
    score: Any
    size: Any = None
    threshold: float | None = 0.5
    kind: str = "probabilities"
    training: Any = None
    order: Any = None

    def __len__(self) -> int:
        return len(self.score)

    @cached_property
    def checksum(self) -> str:
        total = hashlib.sha256(
            repr((self.threshold, self.kind, self.training and self.training.checksum)).encode()
        )
        for values in (self.y, self.score, self.size, self.order):
            total.update(b"-" if values is None else np.ascontiguousarray(values, dtype=np.float64).data)
        return total.hexdigest()

    @cached_property
    def matrix(self) -> Confusion:
        return confusion(self.y, self.score, threshold=self.cut)

    @property
    def cut(self) -> float:
        return np.inf if self.threshold is None else self.threshold

    def cut_at(self, threshold: float | None) -> "Scored":
        """The same scores, flagged above this probability or count. A ranking keeps its own threshold."""
        if threshold is None or self.kind in ("ranking", "unknown"):
            return self
        if np.isnan(threshold) or (self.kind != "counts" and not 0 <= threshold <= 1):
            raise InputError(f"threshold is a probability and must lie in [0, 1], got {threshold!r}.")
        with np.errstate(divide="ignore"):
            cut = np.log(threshold) - np.log1p(-threshold) if self.kind == "margins" else threshold
        return replace(self, threshold=float(cut))

    @cached_property
    def curve(self) -> ThresholdCurve:
        return threshold_curve(self.y, self.score)

    @cached_property
    def placements(self) -> np.ndarray:
        return roc.placements(np.asarray(self.y) > 0, np.asarray(self.score), self.curve)

    def take(self, rows: np.ndarray) -> "Scored":
        arrays = {name: getattr(self, name) for name in ("y", "score", "size", "order")}
        return replace(self, **{name: values[rows] for name, values in arrays.items() if values is not None})

    @property
    def sizes(self) -> ArrayLike:
        if self.size is None:
            raise InputError(
                "Effort-aware measures need each module's size. Name its column with size= (--size)."
            )
        return self.size

    @cached_property
    def risk(self) -> ArrayLike:
        """The order in which modules are read: by score per line, unless the scores are an order already."""
        if self.order is not None:
            return self.order
        if self.kind == "ranking":
            return self.score
        if self.kind == "counts":  # a regressor may estimate fewer than none
            return np.copysign(relative_risk(np.abs(self.score), self.sizes), self.score)
        return relative_risk(from_logits(self.score) if self.kind == "margins" else self.score, self.sizes)

    @cached_property
    def alberg(self) -> AlbergCurve:
        return AlbergCurve(self.y, self.risk, self.sizes, ranking=True)

    def cost_bound(self, upper: bool) -> float:
        return effort.cost_bound(self.y, self.score, self.sizes, upper=upper, threshold=self.cut)

    @cached_property
    def risk_thresholds(self) -> dict[str, float]:
        risk = self.risk
        return {rule: effort.choose_threshold(self.y, risk, rule=rule) for rule in ("nearest", "balanced")}

    def effort_reduction(self, rule: str) -> float:
        return effort.effort_reduction(
            self.y, self.risk, self.sizes, threshold=self.training.risk_thresholds[rule]
        )

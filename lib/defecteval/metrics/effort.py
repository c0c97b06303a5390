"""Effort-aware measures of a classification: what reading only the flagged modules costs and finds."""

import numpy as np
from numpy.typing import ArrayLike

from defecteval.metrics.alberg import AlbergCurve, area
from defecteval.metrics.curve import threshold_curve
from defecteval.metrics.inputs import as_amounts, as_vector, require_one_of, undefined


def _flagged(y: ArrayLike, score: ArrayLike, size: ArrayLike, threshold: float) -> tuple[np.ndarray, ...]:
    defects = as_amounts("y", y)
    return (
        defects,
        as_vector("score", score, len(defects)) > threshold,
        as_amounts("size", size, len(defects)),
    )


def _total(values: np.ndarray, chosen: np.ndarray) -> float:
    return float(np.einsum("i,i", values, chosen))  # makes no copy


def choose_threshold(y: ArrayLike, risk: ArrayLike, *, rule: str = "nearest") -> float:
    """Choose a threshold from *training* data."""
    require_one_of("rule", rule, ("nearest", "balanced"))
    curve = threshold_curve(y, risk)
    if not curve.has_both_classes:
        return undefined("The threshold", "y holds one class only")
    missed, alarms = curve.steps.fn / curve.n_defective, curve.fp / curve.n_clean
    step = np.round(missed**2 + alarms**2 if rule == "nearest" else abs(missed - alarms), 14).argmin()
    return -np.inf if step == 0 else float(curve.scores[step - 1 : step + 1].mean())


def effort_reduction(y: ArrayLike, risk: ArrayLike, size: ArrayLike, *, threshold: float) -> float:
    """The share of reading saved, against finding as many defects at random, by flagging risk > threshold.

    It is 1 - (share of code flagged) / (share of defects found).

    Examples
    --------
    >>> effort_reduction([1, 0, 1], [0.9, 0.1, 0.2], [10, 40, 50], threshold=0.5)
    0.8
    """
    defects, flagged, sizes = _flagged(y, risk, size, threshold)
    found, lines = _total(defects, flagged), sizes.sum()
    if not found or not lines:
        return undefined("effort_reduction", "every size is 0" if found else "no defect is flagged")
    return float(1 - (_total(sizes, flagged) / lines) / (found / defects.sum()))


def cost_bound(
    y: ArrayLike, score: ArrayLike, size: ArrayLike, *, upper: bool, threshold: float = 0.5
) -> float:
    """One of Herbold's two bounds on the cost of a defect, between which the predictor saves money.

    One defect's cost, in lines reviewed, must lie above the flagged lines per defect found, and below the unflagged
    lines per defect missed. A bound is infinite when its side holds code but no defect, and undefined when it holds
    neither.
    """
    defects, flagged, sizes = _flagged(y, score, size, threshold)
    lines, count = _total(sizes, flagged != upper), _total(defects, flagged != upper)
    return lines / count if count else np.inf if lines else undefined("The cost bound", "its side is empty")


def popt_notes(y: ArrayLike, score: ArrayLike, size: ArrayLike, *, threshold: float = 0.5) -> float:
    """Popt with the three orders of the lecture notes among our sources; it can exceed 1.

    The model reads flagged modules first, each group by rising size; the worst order is the same by
    falling size; the optimal order is by falling count of defects.

    Parameters
    ----------
    y, score, size : array-like
        As in `AlbergCurve`.
    threshold : float, default=0.5
        A module is flagged when its score is above this.
    """
    defects, flagged, sizes = _flagged(y, score, size, threshold)
    if not defects.any() or not sizes.any():
        return undefined("popt_notes", "no module is defective, or every size is 0")
    size_rank = np.unique(sizes, return_inverse=True)[1]
    orders = (flagged * len(sizes) - size_rank, defects, flagged * len(sizes) + size_rank)
    curves = (AlbergCurve(defects, order, sizes, ranking=True) for order in orders)
    model, optimal, worst = (area(curve.code, curve.found, 1.0) for curve in curves)
    if abs(optimal - worst) < 1e-12:
        return undefined("popt_notes", "its optimal and worst orders enclose the same area")
    return 1 - (optimal - model) / (optimal - worst)

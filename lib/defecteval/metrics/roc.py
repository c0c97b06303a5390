"""What a ROC curve says without its thresholds: AUC, DeLong's inference, position and dominance."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from defecteval.errors import InputError
from defecteval.metrics.curve import ThresholdCurve, threshold_curve
from defecteval.metrics.inputs import labels_and_scores, undefined

_TOO_FEW = "it needs two modules of each class"


class AucInterval(NamedTuple):
    auc: float
    low: float
    high: float
    variance: float


class AucTest(NamedTuple):
    difference: float
    z: float
    p: float


def auc(y: ArrayLike, score: ArrayLike) -> float:
    """The area under the ROC curve: the chance that a defective module outscores a clean one.

    Ties count half. It is never flipped, so an order worse than chance stays below 0.5. With one class only it is NaN.

    Parameters
    ----------
    y : array-like
        The truth for each module: booleans, 0 and 1, or counts of defects.
    score : array-like
        One per module; higher means more likely to be defective.

    Examples
    --------
    >>> auc([1, 0, 1, 0], [0.9, 0.4, 0.4, 0.1])
    0.875
    """
    return threshold_curve(y, score).auc


def hosmer_label(value: float) -> str:
    """Hosmer, Lemeshow and Sturdivant's word for an AUC.

    Parameters
    ----------
    value : float
        An AUC.

    Returns
    -------
    str
        "outstanding" from 0.9, "excellent" from 0.8, "acceptable" from 0.7, "poor" above 0.5, "random" at 0.5, and
        "worse than random" below. NaN is "undefined".

    Examples
    --------
    >>> hosmer_label(0.75)
    'acceptable'
    """
    if math.isnan(value):
        return "undefined"
    for least, label in ((0.9, "outstanding"), (0.8, "excellent"), (0.7, "acceptable")):
        if value >= least:
            return label
    return "poor" if value > 0.5 else "random" if value == 0.5 else "worse than random"


def _placements(curve: ThresholdCurve) -> tuple[np.ndarray, np.ndarray]:
    """At each distinct score: the share of clean modules below it, and of defective ones above it."""
    beaten = 1 - (curve.fp[:-1] + curve.fp[1:]) / (2 * curve.n_clean)
    return beaten, (curve.tp[:-1] + curve.tp[1:]) / (2 * curve.n_defective)


def auc_interval(y: ArrayLike, score: ArrayLike, *, confidence: float = 0.95) -> AucInterval:
    """AUC with DeLong's confidence interval, cut to [0, 1].

    Parameters
    ----------
    y, score : array-like
        As in `auc`.
    confidence : float, default=0.95
        The level of the interval; 0.95 gives a 95% interval.

    Returns
    -------
    tuple
        A named tuple of `auc`, `low`, `high` and `variance`. The last three are NaN without two modules of each class.
    """
    if not 0 < confidence < 1:
        raise InputError(f"confidence must lie between 0 and 1, got {confidence!r}.")
    return interval_of(threshold_curve(y, score), confidence)


def interval_of(curve: ThresholdCurve, confidence: float = 0.95) -> AucInterval:
    area = curve.auc
    if min(curve.n_defective, curve.n_clean) < 2:
        nan = undefined("DeLong's interval", _TOO_FEW)
        return AucInterval(area, nan, nan, nan)
    variance = sum(
        float(np.dot(-np.diff(counts), (placement - area) ** 2) / (counts[0] * (counts[0] - 1)))
        for counts, placement in zip((curve.tp, curve.fp), _placements(curve), strict=True)
    )
    reach = NormalDist().inv_cdf((1 + confidence) / 2) * math.sqrt(variance)
    return AucInterval(area, max(0.0, area - reach), min(1.0, area + reach), variance)


def placements(labels: np.ndarray, scores: np.ndarray, curve: ThresholdCurve) -> np.ndarray:
    """For each module, the share of the other class that it is rightly ordered against."""
    few = len(curve.scores) < 5000  # they stay in the processor's cache, so a search is quicker than a sort
    step = curve.scores.searchsorted(scores) if few else np.unique(scores, return_inverse=True)[1]
    if_defective, if_clean = _placements(curve)
    return np.where(labels, if_defective[step], if_clean[step])


def delong_variance(labels: np.ndarray, gap: np.ndarray) -> float:
    """The variance of a difference in AUC, from the differences in placements."""
    return float(sum(part.var(ddof=1) / len(part) for part in (gap[labels], gap[~labels])))


def delong_test(y: ArrayLike, score_a: ArrayLike, score_b: ArrayLike) -> AucTest:
    """DeLong's two-sided test that two models scored on the same modules have the same AUC.

    Parameters
    ----------
    y : array-like
        The truth for each module: booleans, 0 and 1, or counts of defects.
    score_a, score_b : array-like
        The scores of models A and B for the same modules.

    Returns
    -------
    tuple
        A named tuple of `difference` (A's AUC minus B's), `z` and `p`. All are NaN without two modules of each class.
    """
    labels, a = labels_and_scores(y, score_a)
    b = labels_and_scores(y, score_b)[1]
    if min(labels.sum(), (~labels).sum()) < 2:
        nan = undefined("DeLong's test", _TOO_FEW)
        return AucTest(nan, nan, nan)

    gap = placements(labels, a, threshold_curve(labels, a)) - placements(
        labels, b, threshold_curve(labels, b)
    )
    difference = round(float(gap[labels].mean()), 14)
    variance = delong_variance(labels, gap)
    if variance < 1e-28:
        z = math.copysign(math.inf, difference) if difference else 0.0
    else:
        z = difference / math.sqrt(variance)
    return AucTest(difference, z, math.erfc(abs(z) / math.sqrt(2)))


def bisector_position(y: ArrayLike, score: ArrayLike) -> str:
    """Where the ROC curve's inner points lie against the bisector, the diagonal that random scores give.

    Parameters
    ----------
    y, score : array-like
        As in `auc`.

    Returns
    -------
    str
        "above" (all are), "on" (all are), "touches" (none is below), "crosses", or "below" (none is above). With one
        class it is "undefined".
    """
    curve = threshold_curve(y, score)
    if not curve.has_both_classes:
        undefined("The position against the bisector", "y holds one class only")
        return "undefined"
    lead = (curve.tp * curve.n_clean - curve.fp * curve.n_defective)[1:-1]
    if (lead < 0).any():
        return "crosses" if (lead > 0).any() else "below"
    return "on" if not lead.any() else "above" if lead.all() else "touches"


def dominance_matrix(y: ArrayLike, scores: ArrayLike) -> np.ndarray:
    """`dominates` for every two of several models.

    Parameters
    ----------
    y : array-like
        The truth for each module: booleans, 0 and 1, or counts of defects.
    scores : array-like
        One row of scores per model.

    Returns
    -------
    ndarray
        A square array of booleans. Cell [i, j] says whether row i's ROC curve is nowhere below row j's, and not equal.
    """
    # A ROC curve passes each number of flagged modules once, so its true positives there describe it.
    curves = [threshold_curve(y, score) for score in np.asarray(scores)]
    if not curves[0].has_both_classes:
        undefined("ROC dominance", "y holds one class only")
    flagged = np.arange(curves[0].n_defective + curves[0].n_clean + 1)
    found = [np.interp(flagged, (curve.tp + curve.fp)[::-1], curve.tp[::-1]) for curve in curves]
    return strictly_better(np.array(found), tolerance=1e-9)


def strictly_better(profiles: np.ndarray, tolerance: float = 0.0) -> np.ndarray:
    """Whether row i is nowhere below row j, and somewhere above it."""
    never_below = np.array([(row + tolerance >= profiles).all(axis=1) for row in profiles])
    return np.asarray(never_below & ~never_below.T)


def dominates(y: ArrayLike, score_a: ArrayLike, score_b: ArrayLike) -> bool:
    """Whether A's ROC curve is never below B's, and somewhere above it.

    Parameters
    ----------
    y : array-like
        The truth for each module: booleans, 0 and 1, or counts of defects.
    score_a, score_b : array-like
        The scores of models A and B for the same modules.
    """
    return bool(dominance_matrix(y, [labels_and_scores(y, score)[1] for score in (score_a, score_b)])[0, 1])

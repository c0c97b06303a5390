"""Exact ranges of the threshold t in [0, 1] in which a model is good enough, or better than another.

A module is flagged when its score is above t. A set of ranges is an array with one [low, high] per row,
rising, touching ranges merged and single points left out. With one class only it is [[nan, nan]].
"""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from defecteval.errors import InputError
from defecteval.metrics.curve import ThresholdCurve, threshold_curve
from defecteval.metrics.discrete import Confusion
from defecteval.metrics.inputs import labels_and_scores, require_one_of, require_probabilities, undefined
from defecteval.metrics.roc import strictly_better


def _merged(low: np.ndarray, high: np.ndarray, holds: np.ndarray | bool = True) -> np.ndarray:
    keep = (high > low) & holds
    low, high = low[keep], high[keep]
    if not len(low):
        return np.empty((0, 2))
    apart = low[1:] > high[:-1]
    return np.column_stack([low[np.append(True, apart)], high[np.append(apart, True)]])


def _no_ranges(measure: str) -> np.ndarray:
    return np.full((1, 2), undefined(measure, "y holds one class only"))


def coverage(ranges: np.ndarray) -> float:
    """The share of (0, 1) that the ranges cover.

    Parameters
    ----------
    ranges : ndarray
        An array with one [low, high] per row, as `better_than_random` gives it.
    """
    return float((ranges[:, 1] - ranges[:, 0]).sum())


def better_than_random(y: ArrayLike, score: ArrayLike, *, rate: str = "both") -> np.ndarray:
    """The thresholds t at which a model is at least as good as random scores, which flag 1 - t of each class.

    Parameters
    ----------
    y : array-like
        The truth for each module: booleans, 0 and 1, or counts of defects.
    score : array-like
        One per module, from 0 to 1; higher means more likely to be defective.
    rate : str, default="both"
        "tpr" asks for recall (TPR) >= 1 - t, "fpr" for a false alarm rate (FPR) <= 1 - t, and "both" for both.

    Returns
    -------
    ndarray
        The ranges of the threshold, as an array with one [low, high] per row. With one class only it is [[nan, nan]].

    Examples
    --------
    >>> better_than_random([1, 1, 0, 0], [0.9, 0.7, 0.3, 0.1]).tolist()
    [[0.1, 0.9]]
    """
    require_one_of("rate", rate, ("both", "tpr", "fpr"))
    return beats_random(threshold_curve(y, score), rate)


def beats_random(curve: ThresholdCurve, rate: str = "both") -> np.ndarray:
    edges, steps = curve.edges, curve.steps
    if not curve.has_both_classes:
        return _no_ranges("better_than_random")
    low = edges[:-1] if rate == "fpr" else np.maximum(edges[:-1], steps.fn / curve.n_defective)
    high = edges[1:] if rate == "tpr" else np.minimum(edges[1:], steps.tn / curve.n_clean)
    return _merged(low, high)


def always_better_than_random(
    y: ArrayLike, score: ArrayLike, *, at: str | tuple[float, float] = "continuum"
) -> bool | float:
    """Condition (1) of Lavazza et al.: never worse than random in TPR or FPR, and somewhere better.

    Parameters
    ----------
    y, score : array-like
        As in `better_than_random`.
    at : str or tuple, default="continuum"
        The thresholds to check: "continuum" (every t between 0 and 1), "midpoints" (between neighbouring distinct
        scores) or a range (low, high) of one's own, ends included.
    """
    curve = threshold_curve(y, score)
    require_probabilities(curve.scores[0], curve.scores[-1])
    if not curve.has_both_classes:
        return undefined("Condition (1)", "y holds one class only")
    if isinstance(at, str):
        require_one_of("at", at, ("continuum", "midpoints"))
    elif not 0 <= at[0] < at[1] <= 1:
        raise InputError(f"at must be (low, high) with 0 <= low < high <= 1, got {at!r}.")
    if at == "midpoints":
        gains = _gains_on_random(curve, (curve.scores[:-1] + curve.scores[1:]) / 2)
        return bool((gains >= 0).all() and gains.any())
    low, high = (0.0, 1.0) if isinstance(at, str) else at
    covered = any(start <= low and high <= stop for start, stop in better_than_random(y, score))
    return bool(covered and (_gains_on_random(curve, np.array([high])) >= 0).all())


def _gains_on_random(curve: ThresholdCurve, t: np.ndarray) -> np.ndarray:
    matrix = curve.at(t)
    return np.round([t - matrix.fn / curve.n_defective, matrix.tn / curve.n_clean - t], 14)


def perfect_range(y: ArrayLike, score: ArrayLike) -> np.ndarray:
    """The ranges of the threshold in which every module is classified correctly.

    Parameters
    ----------
    y, score : array-like
        As in `better_than_random`.
    """
    return acceptable_range(y, score, min_tpr=1, max_fpr=0)


def acceptable_range(y: ArrayLike, score: ArrayLike, *, min_tpr: float, max_fpr: float) -> np.ndarray:
    """The ranges of the threshold in which TPR is at least `min_tpr` and FPR at most `max_fpr`.

    Parameters
    ----------
    y, score : array-like
        As in `better_than_random`.
    min_tpr : float
        The lowest acceptable recall, from 0 to 1.
    max_fpr : float
        The highest acceptable false alarm rate, from 0 to 1.
    """
    if not (0 <= min_tpr <= 1 and 0 <= max_fpr <= 1):
        raise InputError(f"min_tpr and max_fpr must lie in [0, 1], got {min_tpr!r} and {max_fpr!r}.")
    curve = threshold_curve(y, score)
    edges, steps = curve.edges, curve.steps
    if not curve.has_both_classes:
        return _no_ranges("The acceptable range")
    return _merged(edges[:-1], edges[1:], (steps.recall >= min_tpr) & (steps.pf <= max_fpr))


def _common_steps(*curves: ThresholdCurve) -> tuple[np.ndarray, list[np.ndarray]]:
    """The edges of all the curves' steps, and for each curve its own step from one edge to the next."""
    every = np.concatenate([curve.edges for curve in curves])
    order = every.argsort(kind="stable")  # merges the sorted parts, in linear time
    every, ends = every[order], np.cumsum([0, *(len(curve.scores) + 2 for curve in curves)])
    starts = np.append(every[1:] != every[:-1], False)
    steps = [
        ((low <= order) & (order < high)).cumsum(dtype=np.int32)[starts] - 1 for low, high in pairwise(ends)
    ]
    return np.append(every[starts], 1.0), steps


def compare_thresholds(y: ArrayLike, score_a: ArrayLike, score_b: ArrayLike) -> dict[str, np.ndarray]:
    """The thresholds at which each of two models wins: neither its TPR nor its FPR is worse, and one is better.

    Parameters
    ----------
    y : array-like
        The truth for each module: booleans, 0 and 1, or counts of defects.
    score_a, score_b : array-like
        The scores of models A and B for the same modules, from 0 to 1.

    Returns
    -------
    dict
        A dictionary of ranges, each an array with one [low, high] per row: where "a" or "b" wins, where they
        "trade_off" (each is better in one rate), and where they are "equal".
    """
    first, second = threshold_curve(y, score_a), threshold_curve(y, score_b)
    edges, (a, b) = _common_steps(first, second)
    more_found, more_alarms = first.tp[a] - second.tp[b], first.fp[a] - second.fp[b]
    a_leads, b_leads = (more_found > 0) | (more_alarms < 0), (more_found < 0) | (more_alarms > 0)
    states = {
        "a": a_leads & ~b_leads,
        "b": b_leads & ~a_leads,
        "trade_off": a_leads & b_leads,
        "equal": ~a_leads & ~b_leads,
    }
    if not first.has_both_classes:
        return dict.fromkeys(states, _no_ranges("The comparison of thresholds"))
    return {
        state: edges[np.diff(holds, prepend=False, append=False)].reshape(-1, 2)
        for state, holds in states.items()
    }


def always_better_matrix(y: ArrayLike, scores: ArrayLike) -> np.ndarray:
    """Condition (2) of Lavazza et al., as in `always_better`, for every two of several models.

    Parameters
    ----------
    y : array-like
        The truth for each module: booleans, 0 and 1, or counts of defects.
    scores : array-like
        One row of scores per model, from 0 to 1.

    Returns
    -------
    ndarray
        A square array of booleans. Cell [i, j] says whether row i is at no threshold worse than row j, and at some
        better.
    """
    profiles = []
    for row in np.asarray(scores):
        labels, score = labels_and_scores(y, row)
        require_probabilities(score.min(), score.max())
        profiles.append(np.concatenate([np.sort(score[labels]), -np.sort(score[~labels])]))
    return strictly_better(np.array(profiles))


def always_better(y: ArrayLike, score_a: ArrayLike, score_b: ArrayLike) -> bool | float:
    """Condition (2) of Lavazza et al.: at no threshold has A a worse TPR or FPR than B, and at some a better.

    Parameters
    ----------
    y : array-like
        The truth for each module: booleans, 0 and 1, or counts of defects.
    score_a, score_b : array-like
        The scores of models A and B for the same modules, from 0 to 1.
    """
    labels, a = labels_and_scores(y, score_a)
    if labels.all() or not labels.any():
        return undefined("Condition (2)", "y holds one class only")
    return bool(always_better_matrix(labels, [a, labels_and_scores(y, score_b)[1]])[0, 1])


def cost(matrix: Confusion, *, miss: float, false_alarm: float) -> np.ndarray:
    """The total cost of the errors in a confusion matrix.

    Parameters
    ----------
    matrix : Confusion
        A `Confusion`. If it holds arrays, there is a cost for each position.
    miss, false_alarm : float
        The cost of one missed defective module, and that of one clean module flagged.
    """
    if not (miss >= 0 and false_alarm >= 0):
        raise InputError(f"miss and false_alarm must not be negative, got {miss!r} and {false_alarm!r}.")
    return np.asarray(miss * matrix.fn + false_alarm * matrix.fp)


def net_benefit(matrix: Confusion, ratio: float) -> np.ndarray:
    """The defective modules found, less the false alarms at their cost, per module: `(tp - ratio * fp) / modules`.

    Flagging none has 0. Calibrated scores do best at the threshold ratio / (1 + ratio).

    Parameters
    ----------
    matrix : Confusion
        A `Confusion`. If it holds arrays, there is a value for each position.
    ratio : float
        The cost of a false alarm divided by that of a missed defective module.

    Examples
    --------
    >>> float(net_benefit(Confusion(tp=20, fn=5, tn=45, fp=30), 1 / 3))
    0.1
    """
    return np.asarray((matrix.tp - ratio * matrix.fp) / sum(matrix))


def cost_curve(
    y: ArrayLike, score: ArrayLike, *, miss: float, false_alarm: float
) -> tuple[np.ndarray, np.ndarray]:
    """The total cost of a model's errors, as a step function of the threshold.

    Parameters
    ----------
    y, score : array-like
        As in `better_than_random`.
    miss, false_alarm : float
        The cost of one missed defective module, and that of one clean module flagged.

    Returns
    -------
    tuple
        Two arrays: the edges of the steps, from 0 to 1, and the total cost on each step. The first is one longer.
    """
    curve = threshold_curve(y, score)
    edges, (step,) = _common_steps(curve)
    return edges, cost(curve.steps, miss=miss, false_alarm=false_alarm)[step]


def cheapest_ranges(
    y: ArrayLike, scores: Mapping[str, ArrayLike], *, miss: float, false_alarm: float
) -> dict[str, np.ndarray]:
    """For each named model, the ranges of the threshold in which it costs least. Models that tie share a range.

    Parameters
    ----------
    y : array-like
        The truth for each module: booleans, 0 and 1, or counts of defects.
    scores : dict
        Each model's scores from 0 to 1, by name.
    miss, false_alarm : float
        The cost of one missed defective module, and that of one clean module flagged.
    """
    curves = [threshold_curve(y, score) for score in scores.values()]
    edges, steps = _common_steps(*curves)
    prices = (cost(curve.steps, miss=miss, false_alarm=false_alarm) for curve in curves)
    costs = np.array([own[step] for own, step in zip(prices, steps, strict=True)])
    cheapest = np.isclose(costs, costs.min(axis=0), rtol=1e-12, atol=0)
    return {name: _merged(edges[:-1], edges[1:], holds) for name, holds in zip(scores, cheapest, strict=True)}


def ranges_in_words(ranges: np.ndarray, most: int = 4) -> str:
    """Ranges as text, to three decimals. The widest are named and the rest counted.

    Parameters
    ----------
    ranges : ndarray
        An array with one [low, high] per row, as `better_than_random` gives it.
    most : int, default=4
        How many ranges to name.
    """
    ranges = _merged(*ranges.round(3).T)
    widest = sorted(ranges[np.argsort(ranges[:, 0] - ranges[:, 1], kind="stable")[:most]].tolist())
    named = ", ".join(f"{low:.3f} to {high:.3f}" for low, high in widest) or "nowhere"
    return named if len(ranges) <= most else f"{named} and {len(ranges) - most:,} narrower range(s)"

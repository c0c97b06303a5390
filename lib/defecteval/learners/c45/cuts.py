"""Choose a node's cut from its histogram, by C4.5's gain ratio."""

import math

import numpy as np
from numba import uint64

from defecteval.compiling import inlined, kernel
from defecteval.learners.binning import Bins
from defecteval.learners.c45.histogram import Histograms
from defecteval.learners.c45.tree import LEAF, TOLERANCE

LEAST_GAP = 1e-5  # closer values are never cut apart
MARGIN = 2e-5  # cuts whose gain is further than this from the best cannot tie with it
LN2 = math.log(2)


@inlined
def _x_log_x(weight: float) -> float:
    return weight * math.log(weight) if weight >= TOLERANCE else 0.0


@inlined
def _disorder(weight: np.ndarray, after: int, upto: int) -> float:
    """Weight times entropy, in nats, of the entries in (after, upto]."""
    rest = weight[0, upto] - weight[0, after]
    disorder = _x_log_x(rest)
    for label in range(1, len(weight)):
        part = weight[label, upto] - weight[label, after]
        disorder -= _x_log_x(part)
        rest -= part
    return disorder - _x_log_x(rest)


@inlined
def _gain_ceiling(weight: np.ndarray, zero: int, at: int, last: int) -> float:
    """A close upper bound on a two-class cut's gain that needs no logarithm.

    The divergence of q from p is at most (q - p)^2 / (2 min(p(1 - p), q(1 - q))).
    """
    left, right = weight[0, at] - weight[0, zero], weight[0, last] - weight[0, at]
    q_left, q_right = (weight[1, at] - weight[1, zero]) / left, (weight[1, last] - weight[1, at]) / right
    p = (weight[1, last] - weight[1, zero]) / (left + right)
    spread = p * (1 - p)
    on_left = left * (q_left - p) ** 2 / max(spread, 2 * min(spread, q_left * (1 - q_left)))
    on_right = right * (q_right - p) ** 2 / max(spread, 2 * min(spread, q_right * (1 - q_right)))
    return on_left + on_right


@kernel
def choose_cut(
    bins: Bins,
    crowded: np.ndarray,
    stack: Histograms,
    level: int,
    n_rows: int,
    min_leaf: float,
    chi_square: np.ndarray,
    found: np.ndarray,
) -> tuple[int, int]:
    """Return the metric (or LEAF) and the last histogram entry on the left of its cut.

    Chi-square bounds information gain from above and is far cheaper, so it picks the few cuts
    whose gain is worth computing. The result is that of trying every cut.
    """
    values, code_of, weight, bounds = bins.values, stack.bin, stack.weight, stack.bounds
    n_classes, n_metrics = len(weight), len(crowded)
    chi_bits = chi_square.view(np.int64)
    gain_sum, n_usable = 0.0, 0
    for metric in range(n_metrics):
        found[metric, 0] = -1.0
        zero, last = uint64(bounds[level, metric] - 1), uint64(bounds[level, metric + 1] - 1)
        if last - zero < 2:
            continue
        node_weight, known_rows = weight[0, last] - weight[0, zero], n_rows
        if np.isnan(values[code_of[last]]):
            known_rows -= stack.n_rows[last]
            last -= uint64(1)
        known = weight[0, last] - weight[0, zero]
        least = 0.1 * known / n_classes
        least = min_leaf if least - min_leaf < TOLERANCE else min(least, 25.0)
        if 2 * least - known_rows > TOLERANCE:
            continue

        low, high = zero + uint64(1), last
        while low < high and least - (weight[0, low] - weight[0, zero]) >= TOLERANCE:
            low += uint64(1)
        while low < high and least - (weight[0, last] - weight[0, high - uint64(1)]) >= TOLERANCE:
            high -= uint64(1)
        if low == high:
            continue

        base, base_second = weight[0, zero], weight[1, zero]
        share = (weight[1, last] - base_second) / known
        # A chi-square of nearly one class is all rounding, and that of three classes another formula.
        bounded = n_classes == 2 and share * (1 - share) > TOLERANCE
        scale, peak = known / (share * (1 - share)), 0
        for at in range(low, high):
            left = weight[0, at] - base
            excess = weight[1, at] - base_second - share * left
            chi_square[at - low] = scale * excess * excess / (left * (known - left)) if bounded else 1e300
        n_cuts = np.int64(high - low)
        if crowded[metric]:
            for at in range(low, high):
                apart = values[code_of[at]] + LEAST_GAP < values[code_of[at + uint64(1)]]
                chi_square[at - low] = chi_square[at - low] if apart else -1.0
                n_cuts -= not apart
            if n_cuts == 0:
                continue
        # Positive floats order as their bits do; the low bits make room for the position.
        for offset in range(high - low):
            peak = max(peak, (chi_bits[offset] & ~0xFFFFFFFF) | np.int64(offset))
        likely = low + uint64(peak & 0xFFFFFFFF)
        penalty = math.log(n_cuts)
        if chi_square[likely - low] * 1.001 < penalty:
            continue

        before = _disorder(weight, zero, last)
        likely_gain = before - _disorder(weight, zero, likely) - _disorder(weight, likely, last)
        worth_trying = max(0.0, max(likely_gain, penalty) - MARGIN * node_weight)
        tie = TOLERANCE * LN2 * node_weight
        best, best_at = 0.0, zero
        for at in range(low, high):
            if chi_square[at - low] < worth_trying:
                continue
            if at == likely:
                gain = likely_gain
            elif bounded and _gain_ceiling(weight, zero, at, last) < worth_trying:
                continue
            else:
                gain = before - _disorder(weight, zero, at) - _disorder(weight, at, last)
            if gain - best > tie:
                best, best_at = gain, at
        if best - penalty < tie:
            continue

        left = weight[0, best_at] - base
        branching = (
            _x_log_x(node_weight) - _x_log_x(left) - _x_log_x(known - left) - _x_log_x(node_weight - known)
        )
        found[metric, 0] = (best - penalty) / (LN2 * node_weight)
        found[metric, 1] = (best - penalty) / branching
        found[metric, 2] = best_at
        gain_sum += found[metric, 0]
        n_usable += 1

    chosen, best_ratio = LEAF, 0.0
    for metric in range(n_metrics):
        gain, ratio = found[metric, 0], found[metric, 1]
        if gain > 0 and gain >= gain_sum / n_usable - 0.001 and ratio - best_ratio > TOLERANCE:
            chosen, best_ratio = metric, ratio
    return chosen, (0 if chosen == LEAF else int(found[chosen, 2]))

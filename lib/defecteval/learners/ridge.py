"""Penalised logistic regression by Newton's method, on a design in the layout of `irls`.

The penalty leaves one optimum and a well-conditioned curvature. So, unlike `irls`, this may start from a fit to a
thinned sample, and solve the normal equations.
"""

import math

import numpy as np

from defecteval.compiling import kernel
from defecteval.learners.irls import probability

LEAST_PENALTY = 1e-8  # a weaker one no longer keeps collinear metrics apart
WEAK_PENALTY = 1e-3
THINNING = 8
BLOCK = 256
SETTLED = 1e-7  # of the deviance; the step that is then still taken squares the error


def fit(design: np.ndarray, y: np.ndarray, weights: np.ndarray, ridge: float) -> np.ndarray:
    """The coefficients. The intercept, which comes first, is not penalised."""
    coefficients = _newton(design, y, weights, ridge, SETTLED)
    if ridge < WEAK_PENALTY:
        idle = _idle_directions(design if weights.all() else design[:, weights > 0])
        coefficients -= (idle @ coefficients) @ idle
    return coefficients


def _idle_directions(design: np.ndarray) -> np.ndarray:
    """The mixes of metrics that are 0 in every row, as where one metric is the sum of others.

    The optimum has nothing along them. But only the penalty holds it there, so a weak one magnifies the rounding.
    """
    values, vectors = np.linalg.eigh(design @ design.T)
    likely = vectors.T[values < 1e-14 * values[-1]]
    return np.asarray(likely[np.abs(likely @ design).max(axis=1) < 1e-8])


def _newton(
    design: np.ndarray, y: np.ndarray, weights: np.ndarray, ridge: float, settled: float
) -> np.ndarray:
    penalty, coefficients = np.full(len(design), ridge), np.zeros(len(design))
    penalty[0] = 1e-12  # keeps the curvature invertible when every probability is 0 or 1
    few_y, few_weights = y[::THINNING], weights[::THINNING]
    if min(np.count_nonzero(few_weights[few_y]), np.count_nonzero(few_weights[~few_y])) >= 2 * len(design):
        # A firm penalty, or an outlier that the sample lacks would start far out.
        few = np.ascontiguousarray(design[:, ::THINNING])
        coefficients = _newton(few, few_y, few_weights, max(ridge, weights.mean()), settled=1.0)

    loss, slope, curvature = _derivatives(design, y, weights, penalty, coefficients)
    enough = settled * min(weights.mean(), 1)
    for _ in range(200):
        step = np.linalg.solve(curvature, slope)
        if abs(slope @ step) < enough:
            return np.asarray(coefficients + step)
        before = loss
        loss, slope, curvature = _derivatives(design, y, weights, penalty, coefficients + step)
        if not loss < before:
            if not (step := _shortened(design, y, weights, penalty, coefficients, step)).any():
                break
            loss, slope, curvature = _derivatives(design, y, weights, penalty, coefficients + step)
        coefficients = coefficients + step
    return coefficients


def _shortened(
    design: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    penalty: np.ndarray,
    start: np.ndarray,
    step: np.ndarray,
) -> np.ndarray:
    """The part of a step that stops just short of the least loss along it. Outliers can make that a tiny part."""
    from scipy.special import expit

    logits, change = start @ design, step @ design

    def still_falls(share: float) -> bool:
        pull = (weights * change) @ (y - expit(logits + share * change))
        return bool(pull > (penalty * step) @ (start + share * step))

    share = next((4.0**-power for power in range(1, 40) if still_falls(4.0**-power)), 0.0)
    for factor in (2, 1.4, 1.2):
        share *= factor if still_falls(share * factor) else 1
    return np.asarray(share * step)


@kernel
def _derivatives(
    design: np.ndarray, y: np.ndarray, weights: np.ndarray, penalty: np.ndarray, coefficients: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """The penalised loss, its downward slope and its curvature, summed over blocks that fit the processor's cache."""
    n_terms = len(design)
    loss, sums = 0.0, np.zeros((n_terms + 1, n_terms + 1))
    block, logits, roots = np.zeros((n_terms + 1, BLOCK)), np.zeros(BLOCK), np.zeros(BLOCK)
    for start in range(0, len(y), BLOCK):
        n_rows = min(BLOCK, len(y) - start)
        logits[:], block[:, n_rows:] = 0.0, 0.0
        for term in range(n_terms):
            values, coefficient = design[term, start:], coefficients[term]
            for row in range(n_rows):
                logits[row] += coefficient * values[row]
        for row in range(n_rows):
            p, weight = probability(logits[row]), weights[start + row]
            # The likelier class's probability keeps its digits, where the other's would not.
            against = -logits[row] if y[start + row] else logits[row]
            loss += weight * (max(against, 0.0) - math.log(max(p, 1 - p)))
            roots[row] = math.sqrt(weight * p * (1 - p))
            block[n_terms, row] = weight * (y[start + row] - p) / roots[row] if roots[row] else 0.0
        for term in range(n_terms):
            values, scaled = design[term, start:], block[term]
            for row in range(n_rows):
                scaled[row] = roots[row] * values[row]
        sums += np.dot(block, block.T)
    slope, curvature = sums[n_terms, :n_terms].copy(), sums[:n_terms, :n_terms].copy()
    for term in range(n_terms):
        loss += penalty[term] * coefficients[term] ** 2 / 2
        slope[term] -= penalty[term] * coefficients[term]
        curvature[term, term] += penalty[term]
    return loss, slope, curvature

"""Logistic regression by iteratively reweighted least squares, stopping as R's glm does.

A design has one row per coefficient, the intercept first, and one column per module. Sums are taken in
a fixed order, so that every processor gives the same digits.
"""

import math

import numpy as np
from numba import uint64

from defecteval.compiling import inlined, kernel

MAX_STEPS = 25
SETTLED_DEVIANCE = 1e-8
SETTLED_LOGIT = 1e-8
ALIASED = 1e-11  # a column with no more of its length left is a mix of the earlier ones
EPSILON = float(np.finfo(np.float64).eps)


@inlined
def probability(logit: float) -> float:
    odds = EPSILON if logit < -30 else 1 / EPSILON if logit > 30 else math.exp(logit)
    return odds / (1 + odds)


@kernel
def probabilities(design: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    scores = np.zeros(design.shape[1])
    _update_logits(design, coefficients, scores, np.empty(len(scores)))
    for row in range(len(scores)):
        scores[row] = probability(scores[row])
    return scores


@kernel
def workspace(design: np.ndarray) -> np.ndarray:
    """Room for the weighted design and response, with one made-up module per coefficient for the penalty."""
    n_terms, n_rows = design.shape
    return np.zeros((n_terms + 1, (n_rows + n_terms + 7) // 8 * 8))


@kernel
def fit(
    design: np.ndarray, y: np.ndarray, weights: np.ndarray, ridge: float, coefficients: np.ndarray
) -> bool:
    """Fill `coefficients` from a cold start. Returns whether they were still running off, as they do when
    the classes are separable."""
    work, logits = workspace(design), np.empty(len(y))
    for row in range(len(y)):
        logits[row] = math.log(3) if y[row] else -math.log(3)
    coefficients[:] = 0.0
    deviance, moved = _deviance(y, weights, logits, ridge, coefficients), 0.0
    for step in range(4 * MAX_STEPS if ridge else MAX_STEPS):
        previous, before = coefficients.copy(), deviance
        moved = _step(design, y, weights, ridge, logits, coefficients, work)
        deviance = _deviance(y, weights, logits, ridge, coefficients)
        # After an overshoot R goes on from the worse fit, and may never find the optimum. Go back halfway.
        for _ in range(60 if step else 0):
            if deviance - before < SETTLED_DEVIANCE * (before + 0.1):
                break
            for term in range(len(coefficients)):
                coefficients[term] = (coefficients[term] + previous[term]) / 2
            _update_logits(design, coefficients, logits, work[0])
            deviance = _deviance(y, weights, logits, ridge, coefficients)
        if abs(deviance - before) < SETTLED_DEVIANCE * (deviance + 0.1):
            break
    return moved > 0.5


@kernel
def leave_each_out(
    design: np.ndarray,
    y: np.ndarray,
    copies: np.ndarray,
    full: np.ndarray,
    covariance: np.ndarray,
    scores: np.ndarray,
    separable: np.ndarray,
) -> None:
    """Score each distinct module by the fit without one of its `copies`.

    Each fold starts from the `full` fit and keeps its curvature, the inverse of `covariance`, less the
    module's own part (Sherman-Morrison). A fold that does not settle so is fitted from a cold start: its
    score may depend on the path taken, which must not begin at the module's own label.
    """
    n_terms, n_rows = design.shape
    work, logits, at_full = workspace(design), np.zeros(n_rows), probabilities(design, full)
    columns, slope, pull = workspace(design), np.empty(n_terms), np.empty(n_terms)
    for term in range(n_terms):
        for row in range(n_rows):
            columns[term, row] = design[term, row]
    for row in range(n_rows):
        copies[row] -= 1
        coefficients, spread, leverage = full.copy(), at_full[row] * (1 - at_full[row]), 0.0
        for term in range(n_terms):
            pull[term] = 0.0
            for other in range(n_terms):
                pull[term] += covariance[term, other] * design[other, row]
            leverage += spread * pull[term] * design[term, row]
            slope[term] = (at_full[row] - y[row]) * design[term, row]
        settled, before = False, 0.0
        for step in range(MAX_STEPS if leverage < 0.9 else 0):
            along = 0.0
            for term in range(n_terms):
                along += pull[term] * slope[term] * spread / (1 - leverage)
            for term in range(n_terms):
                coefficients[term] += along * pull[term]
                for other in range(n_terms):
                    coefficients[term] += covariance[term, other] * slope[other]
            moved = _update_logits(design, coefficients, logits, work[0])
            # The steps shrink by a steady factor, so the last two tell how far there is still to go.
            settled = step > 1 and (moved < 1e-12 or moved * moved < SETTLED_LOGIT * (before - moved))
            if settled or (step > 1 and moved > before):
                break
            before = moved
            for other in range(n_rows):
                columns[n_terms, other] = copies[other] * (y[other] - probability(logits[other]))
            for term in range(n_terms):
                slope[term] = _dot(columns, term, n_terms)
        separable[row] = not settled and fit(design, y, copies, 0.0, coefficients)
        if not settled:
            _update_logits(design, coefficients, logits, work[0])
        scores[row] = probability(logits[row])
        copies[row] += 1


@kernel
def _step(
    design: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    ridge: float,
    logits: np.ndarray,
    coefficients: np.ndarray,
    work: np.ndarray,
) -> float:
    """One Newton step, solved by modified Gram-Schmidt. Returns the largest change in a logit."""
    n_terms, n_rows = design.shape
    for row in range(n_rows):
        p = probability(logits[row])
        work[0, row], work[n_terms, row] = p * (1 - p), y[row] - p
    for row in range(n_rows):
        root = math.sqrt(weights[row] * work[0, row])
        work[n_terms, row] = root * (logits[row] + work[n_terms, row] / work[0, row])
        work[0, row] = root
    work[:, n_rows:] = 0.0
    for term in range(1, n_terms):
        for row in range(n_rows):
            work[term, row] = work[0, row] * design[term, row]
        work[term, n_rows + term] = math.sqrt(ridge)

    along = np.zeros((n_terms + 1, n_terms + 1))  # its last row sums what each column has lost
    for term in range(n_terms):
        remaining = _dot(work, term, term)
        if remaining > ALIASED**2 * (remaining + along[n_terms, term]):
            source = work[term]
            for later in range(term + 1, n_terms + 1):
                along[term, later] = share = _dot(work, term, later) / remaining
                along[n_terms, later] += share * share * remaining
                target = work[later]
                for row in range(len(target)):
                    target[row] -= share * source[row]
    for term in range(n_terms - 1, -1, -1):
        coefficients[term] = along[term, n_terms]
        for later in range(term + 1, n_terms):
            coefficients[term] -= along[term, later] * coefficients[later]
    return _update_logits(design, coefficients, logits, work[0])


@kernel
def _dot(work: np.ndarray, first: int, second: int) -> float:
    a, b = work[first], work[second]
    s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = 0.0
    for block in range(len(a) // 8):
        at = uint64(8 * block)
        s0 += a[at] * b[at]
        s1 += a[at + uint64(1)] * b[at + uint64(1)]
        s2 += a[at + uint64(2)] * b[at + uint64(2)]
        s3 += a[at + uint64(3)] * b[at + uint64(3)]
        s4 += a[at + uint64(4)] * b[at + uint64(4)]
        s5 += a[at + uint64(5)] * b[at + uint64(5)]
        s6 += a[at + uint64(6)] * b[at + uint64(6)]
        s7 += a[at + uint64(7)] * b[at + uint64(7)]
    return s0 + s1 + s2 + s3 + s4 + s5 + s6 + s7


@kernel
def _update_logits(
    design: np.ndarray, coefficients: np.ndarray, logits: np.ndarray, spare: np.ndarray
) -> float:
    spare[:] = 0.0
    for term in range(len(coefficients)):
        coefficient, values = coefficients[term], design[term]
        for row in range(len(logits)):
            spare[row] += coefficient * values[row]
    moved = 0.0
    for row in range(len(logits)):
        moved = max(moved, abs(spare[row] - logits[row]))
        logits[row] = spare[row]
    return moved


@kernel
def _deviance(
    y: np.ndarray, weights: np.ndarray, logits: np.ndarray, ridge: float, coefficients: np.ndarray
) -> float:
    total = 0.0
    for row in range(len(y)):
        p = probability(logits[row])
        total -= 2 * weights[row] * math.log(p if y[row] else 1 - p)
    for term in range(1, len(coefficients)):
        total += ridge * coefficients[term] ** 2
    return total

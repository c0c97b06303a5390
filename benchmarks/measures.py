"""The threshold curve and the effort measures against scikit-learn's ROC functions, one core each."""

from functools import partial
from itertools import product

import numpy as np
from sklearn.metrics import roc_auc_score, roc_curve
from timing import best_of, cores, report

import defecteval as de

EFFORT = [
    "popt",
    "ce_10",
    "ce_20",
    "ce_100",
    "recall_at_20",
    "modules_at_20",
    "ifa",
    "cost_lower",
    "cost_upper",
]


def modules(n: int, tied: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    score = rng.beta(1, 3, n)
    return rng.poisson(score), score.round(2) if tied else score, np.ceil(rng.lognormal(4, 1.2, n))


def curve_and_auc(y: np.ndarray, score: np.ndarray) -> object:
    curve = de.metrics.threshold_curve(y, score)
    steps = curve.steps
    return curve.auc, steps.recall, steps.pf


def effort(defects: np.ndarray, score: np.ndarray, size: np.ndarray) -> object:
    predictions = de.metrics.Scored(defects, score, size)
    reduction = de.metrics.effort.effort_reduction(defects, predictions.risk, size, threshold=0.005)
    return reduction, [de.metrics.lookup(name).of(predictions) for name in EFFORT]


def main() -> None:
    with cores(1):
        for n, tied in product((10**3, 10**6, 10**7), (False, True)):
            defects, score, size = modules(n, tied)
            y, case = defects > 0, f"{n:,} modules, {'tied' if tied else 'distinct'} scores"
            report(
                "AUC and curve",
                case,
                best_of(partial(curve_and_auc, y, score)),
                "roc_curve",
                best_of(partial(roc_curve, y, score)),
            )
            report(
                "effort measures",
                case,
                best_of(partial(effort, defects, score, size)),
                "roc_auc_score",
                best_of(partial(roc_auc_score, y, score)),
            )

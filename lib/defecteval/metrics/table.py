"""The one table of measures, which `evaluate`, the scorers, the audit, the docs and the tests all read."""

import difflib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, partial
from math import inf
from operator import attrgetter

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from defecteval.errors import InputError
from defecteval.metrics import effort, numeric
from defecteval.metrics.inputs import labels_and_scores, require_probabilities, undefined
from defecteval.metrics.scored import Scored
from defecteval.metrics.thresholds import beats_random, coverage


@dataclass(frozen=True)
class Measure:
    """One entry of the table of measures. `lookup` finds it by name, and `of` computes it from a `Scored`."""

    name: str  # in a family, N stands for a percentage
    label: str
    better: str  # "higher", "lower" or "neither"
    needs: str  # beyond labels and scores
    bounds: tuple[float, float]
    meaning: str
    compute: Callable[..., float]  # of a `Scored`; in a family, N as a share comes first

    def of(self, scored: Scored) -> float:
        """The value; NaN where the scores are not of the kind that it needs."""
        if self.needs == "probabilities" and scored.kind != "probabilities":
            return undefined(self.name, "the scores are no probabilities")
        if self.needs == "a threshold" and scored.threshold is None:
            return undefined(self.name, "the scores have no threshold")
        if "sizes" in self.needs and scored.kind == "unknown":
            return undefined(self.name, "it is not known what the scores are")
        if "counts" in self.needs and scored.kind == "margins":
            return undefined(self.name, "margins are no counts")
        if "training" in self.needs and scored.training is None:
            return undefined(self.name, "there are no scores for the training rows")
        return float(self.compute(scored))


def _discrete(name: str, label: str, better: str, bounds: tuple[float, float], meaning: str) -> Measure:
    return Measure(name, label, better, "a threshold", bounds, meaning, attrgetter(f"matrix.{name}"))


def _top(name: str, label: str, bounds: tuple[float, float]) -> Measure:
    meaning = f"{label} with the N% of modules that score highest flagged"
    compute = partial(lambda name, share, p: getattr(p.curve.top(share), name), name)
    return Measure(f"{name}_top_N", f"{label}, top N%", "higher", "nothing", bounds, meaning, compute)


def _errors(name: str, better: str, errors: Callable[..., np.ndarray], meaning: str) -> Iterable[Measure]:
    bounds = (-inf if better == "neither" else 0, inf)
    for word, average in (("mean", np.mean), ("median", np.median)):
        label = f"{word} {name}".replace("_", " ").capitalize()
        compute = partial(lambda average, p: average(errors(p.y, p.score)), average)
        yield Measure(
            f"{word}_{name}", label, better, "estimated counts", bounds, f"The {word} of {meaning}", compute
        )


def _brier(labels: np.ndarray, score: np.ndarray) -> float:
    require_probabilities(score.min(), score.max())
    return float(np.square(score - labels).mean())


_SHARE = (0, 1)
# fmt: off
_TABLE = [
    _discrete("accuracy", "Accuracy", "higher", _SHARE, "Share of modules classified correctly"),
    _discrete("recall", "Recall", "higher", _SHARE, "Share of defective modules flagged; also `pd`, `tpr`"),
    _discrete("pf", "False alarm rate", "lower", _SHARE, "Share of clean modules flagged; also `fpr`"),
    _discrete("precision", "Precision", "higher", _SHARE, "Share of flagged modules that are defective"),
    _discrete("f1", "F-score", "higher", _SHARE, "Harmonic mean of precision and recall; 0 when tp is 0"),
    _discrete("g", "G-measure", "higher", _SHARE, "Harmonic mean of recall and 1 - pf"),
    _discrete("mcc", "MCC", "higher", (-1, 1), "Matthews correlation; 0 when its denominator is 0"),
    _discrete("d2h", "Distance to heaven", "lower", (0, 2**0.5), "Distance to recall 1 and pf 0, not rescaled"),
    _discrete("pos_neg", "pos/neg", "neither", (0, inf), "Defective modules per clean one"),
    Measure("auc", "AUC", "higher", "nothing", _SHARE, "Area under the ROC curve; ties count half",
            lambda p: p.curve.auc),
    Measure("brier", "Brier score", "lower", "probabilities", _SHARE,
            "Mean squared gap between the probability and the truth",
            lambda p: _brier(*labels_and_scores(p.y, p.score))),
    _top("recall", "Recall", _SHARE),
    _top("precision", "Precision", _SHARE),
    _top("f1", "F-score", _SHARE),
    _top("mcc", "MCC", (-1, 1)),
    Measure("threshold_share", "Share of thresholds better than random", "higher", "probabilities", _SHARE,
            "Share of (0, 1) where both TPR and FPR beat the random model",
            lambda p: coverage(beats_random(p.curve))),
    Measure("popt", "Popt", "higher", "sizes", _SHARE, "Alberg area between the worst (0) and optimal (1) order",
            lambda p: p.alberg.popt()),
    Measure("popt_binary", "Popt by modules", "higher", "sizes", _SHARE,
            "Popt with each defective module counted once, however many defects it has",
            lambda p: replace(p, y=labels_and_scores(p.y, p.score)[0]).alberg.popt()),
    Measure("popt_N", "Popt at N%", "higher", "sizes", _SHARE, "Popt up to N% of the code",
            lambda share, p: p.alberg.popt(share)),
    Measure("popt_notes", "Popt (lecture notes)", "higher", "sizes", (-inf, inf),
            "Popt with the lecture notes' three orders",
            lambda p: effort.popt_notes(p.y, p.score, p.sizes, threshold=p.cut)),
    Measure("ce_N", "CE at N%", "higher", "sizes", (-inf, 1),
            "Alberg area up to N% of the code, between random (0) and optimal (1)",
            lambda share, p: p.alberg.ce(share)),
    Measure("recall_at_N", "Recall at N%", "higher", "sizes", _SHARE, "Share of defects in the first N% of code",
            lambda share, p: p.alberg.recall_at(share)),
    Measure("modules_at_N", "Modules at N%", "lower", "sizes", _SHARE, "Share of modules in the first N% of code",
            lambda share, p: p.alberg.modules_at(share)),
    Measure("effort_to_N", "Effort to N% recall", "lower", "sizes", _SHARE,
            "Share of code read to find N% of the defects", lambda share, p: p.alberg.effort_to(share)),
    Measure("ifa", "IFA", "lower", "sizes", (0, inf), "Clean modules ranked before the first defective one",
            lambda p: p.alberg.ifa()),
    Measure("er_nearest", "Effort reduction (nearest)", "higher", "sizes and training data", (-inf, 1),
            "Effort reduction at the training threshold nearest to recall 1 and pf 0",
            lambda p: p.effort_reduction("nearest")),
    Measure("er_balanced", "Effort reduction (balanced)", "higher", "sizes and training data", (-inf, 1),
            "Effort reduction at the training threshold with equal error rates",
            lambda p: p.effort_reduction("balanced")),
    Measure("cost_lower", "Lower cost bound", "lower", "sizes", (0, inf), "Flagged lines per defect found",
            lambda p: p.cost_bound(upper=False)),
    Measure("cost_upper", "Upper cost bound", "higher", "sizes", (0, inf), "Unflagged lines per defect missed",
            lambda p: p.cost_bound(upper=True)),
    *_errors("residual", "neither", numeric.residuals, "estimate minus actual count"),
    *_errors("absolute_error", "lower", numeric.absolute_errors, "the residuals' magnitudes"),
    *_errors("relative_error", "lower", numeric.relative_errors, "magnitude / actual count, where that is not 0"),
    Measure("pred_N", "PRED(N)", "higher", "estimated counts", _SHARE, "Share of relative errors of at most N%",
            lambda share, p: numeric.pred(p.y, p.score, within=share)),
    Measure("standardised_accuracy", "Standardised accuracy", "higher", "estimated counts and training data",
            (-inf, 100), "Percentage of absolute error saved against guessing the training mean",
            lambda p: numeric.standardised_accuracy(p.y, p.score, training_mean=np.mean(p.training.y))),
]
# fmt: on
MEASURES = {measure.name: measure for measure in _TABLE}
_ALIASES = {"pd": "recall", "tpr": "recall", "fpr": "pf", "f": "f1"}


@cache
def find(name: str) -> Measure | None:
    """The measure of that name, such as "mcc" or "ce_20", if there is one."""
    plain = _ALIASES.get(name.lower(), name.lower())
    match = re.fullmatch(r"(.+)_(\d+(?:\.\d+)?)", plain)
    if match and (family := MEASURES.get(f"{match[1]}_N")) and 0 < float(match[2]) <= 100:
        compute = partial(family.compute, float(match[2]) / 100)
        return replace(family, name=plain, label=family.label.replace("N", match[2]), compute=compute)
    return MEASURES.get(plain)


def lookup(name: str) -> Measure:
    """The `Measure` of that name. An unknown name is an `InputError` that lists the known ones.

    Parameters
    ----------
    name : str
        Such as "mcc" or "ce_20", in any letter case. "pd" and "tpr" stand for "recall", "fpr" for "pf", and "f" for
        "f1".

    Examples
    --------
    >>> lookup("ce_20").label, lookup("fpr").better
    ('CE at 20%', 'lower')
    """
    if found := find(name):
        return found
    close = difflib.get_close_matches(name, MEASURES, n=1)
    hint = f"Did you mean {close[0]!r}? " if close else ""
    raise InputError(
        f"There is no measure {name!r}. {hint}With N a percentage, there are: {', '.join(MEASURES)}."
    )


def measure(
    name: str,
    y: ArrayLike,
    score: ArrayLike,
    size: ArrayLike | None = None,
    *,
    threshold: float = 0.5,
    ranking: bool = False,
    training: Scored | None = None,
) -> float:
    """Compute any measure of the table, by name.

    Parameters
    ----------
    name : str
        From `measure_table()`, with a percentage in place of N, as in "ce_20".
    y : array-like
        The truth for each module: booleans, 0 and 1, or counts of defects.
    score : array-like
        One per module: a probability, an estimated count of defects, or a ranking.
    size : array-like, optional
        Each module's size. Only the effort-aware measures need it.
    threshold : float, default=0.5
        A module is flagged when its score is above this.
    ranking : bool, default=False
        Whether the scores are a ready-made order, and so are not divided by size.
    training : Scored, optional
        A `Scored` of the same model on its training data, as `er_nearest`, `er_balanced` and `standardised_accuracy`
        need.

    Returns
    -------
    float
        A number. Where the measure is undefined it is NaN, with an `UndefinedMeasureWarning`.

    Examples
    --------
    >>> measure("recall_at_20", [1, 0, 1], [0.9, 0.1, 0.5], size=[10, 70, 20])
    0.75
    """
    found = lookup(name)
    scored = Scored(y, score, size, threshold, "ranking" if ranking else "probabilities", training)
    if "training" in found.needs and training is None:
        raise InputError(f"{name} needs the model's scores on its training data: pass training=.")
    return found.of(scored)


def measure_table() -> pd.DataFrame:
    """Every measure's name, direction, needs and meaning."""
    return pd.DataFrame(
        [(m.name, m.better, m.needs, m.meaning) for m in _TABLE],
        columns=["name", "better", "needs", "meaning"],
    )

"""Learn from labels that arrive late, using only what was known at training."""

from numbers import Real
from typing import Any, Self

import numpy as np
from scipy.stats import rankdata
from sklearn.utils.validation import has_fit_parameter

from defecteval import treatments
from defecteval.data.rows import Rows, Training
from defecteval.errors import InputError
from defecteval.interface import BaseTechnique
from defecteval.learners import LogisticClassifier
from defecteval.techniques.learner import Wrapper, as_technique, trained
from defecteval.techniques.treated import Technique
from defecteval.treatments.coarsen import Coarsen
from defecteval.treatments.columns import filled, log1p

LEAST_AT_RISK = 30  # a share of fewer defects is mostly noise, and would scale all shorter waits
PERIODS = 10
SAMPLE = 2000  # dates that are enough for a first look
NEGLIGIBLE = 0.005
_PASS_WEIGHTS_ON = (
    treatments.Impute,
    treatments.Logarithm,
    treatments.DropEmpty,
    treatments.SortRows,
    Coarsen,
)


class DelayCorrected(Wrapper):
    """Train any learner as if the defects that are not yet found had been.

    It estimates how long defects wait to be found, and from that how likely each row that looks clean is to be
    defective. The learner sees such a row as both, weighted by that chance; one that takes no weights gets labels drawn
    by it. Metrics that tell the date are left out, and `chosen_` names them. Where the labels are the final ones there
    is nothing to correct, and it is the plain learner.

    Parameters
    ----------
    learner : estimator or technique
        A scikit-learn classifier, or a technique that learns whether a row is defective.
    clock : float, default=0.25
        A metric is a clock if the date explains more than this share of the variance of its ranks. 1 keeps all.
    random_state : int, optional
        Seeds the drawn labels.
    """

    kept_: np.ndarray
    model_: BaseTechnique

    def __init__(self, learner: Any, clock: float = 0.25, random_state: int | None = None) -> None:
        self.learner, self.clock, self.random_state = learner, clock, random_state

    def fit(self, train: Training) -> Self:
        if as_technique(self.learner).kind == "counts":
            raise InputError(
                "DelayCorrected needs a classifier: it cannot tell how many defects are missing."
            )
        if not (isinstance(self.clock, Real) and 0 <= self.clock <= 1):
            raise InputError(f"clock is a share, from 0 to 1; got {self.clock!r}.")
        self.kept_ = np.ones(len(train.metrics), bool)
        if train.known is not None and train.has_both_classes:
            share = share_explained_by_date(train)
            self.kept_ = share <= max(self.clock, share.min())
            train = train.keep_metrics(self.kept_)
            train = self._relabelled(train, chance_of_defect(train))
        self.model_ = trained(self.learner, train)
        return self

    def predict(self, test: Rows) -> np.ndarray:
        scores = self._scores_of(self.model_, test.keep_metrics(self.kept_))
        self.chosen_ = {"clocks": ", ".join(np.array(test.metrics)[~self.kept_]), **self.chosen_}
        return scores

    def _relabelled(self, train: Training, chance: np.ndarray) -> Training:
        if _takes_weights(self.learner):
            # Trees turn on a weight's last digits, which differ between processors.
            chance = np.where(chance < NEGLIGIBLE, 0, np.rint(chance * 2**16) / 2**16)
            defective, clean = np.flatnonzero(chance > 0), np.flatnonzero(chance < 1)
            train = train.take(np.append(defective, clean))
            y = np.arange(len(train)) < len(defective)
            weights = np.append(chance[defective], 1 - chance[clean])
            train = train.replace(weights=weights if train.weights is None else weights * train.weights)
        else:
            y = np.empty(len(train), bool)
            # Sorted, so that the order of the rows does not matter.
            order = np.lexsort((*train.X.T, train.y, np.asarray(train.date)))
            y[order] = np.random.default_rng(self.random_state).random(len(train)) < chance[order]
        # A defect that is only supposed is dated to the moment, so that no inner fold by time can know of it.
        known = np.where(y, np.fmin(np.asarray(train.known), np.asarray(train.moment)), np.datetime64("NaT"))
        return train.replace(y=y, defects=y.astype(np.float64), known=known)


def share_known(train: Training) -> np.ndarray:
    """For each training row, the chance that a defect in it would have been found by the moment of training.

    A young row can show only a short wait, so the waits are taken by Lynden-Bell's estimator for truncated data. Waits
    longer than the history cannot be seen: as many defects are taken to be still to come as its later half brought.

    Parameters
    ----------
    train : Training
        With its `moment` and `known`.
    """
    if train.known is None or train.moment is None or train.date is None:
        raise InputError("The training rows do not say when their defects were found.")
    age = (train.moment - train.date).astype(np.int64)
    seen = (train.known - train.date)[train.y].astype(np.int64).clip(0)
    waits, n_found = np.unique(seen, return_counts=True)
    at_risk = n_found.cumsum() - np.sort(age[train.y]).searchsorted(waits)
    shorter = np.where(at_risk >= LEAST_AT_RISK, 1 - n_found / at_risk.clip(1), 1)
    found_by = np.append(np.cumprod(shorter[::-1])[::-1], 1)
    to_come = 1 - found_by[waits.searchsorted(age.max() // 2, "right")]
    return np.asarray(found_by[waits.searchsorted(age, "right")].clip(0.02) / (1 + to_come))


def chance_of_defect(train: Training) -> np.ndarray:
    """A row of probability p looks defective with probability p F, where F is `share_known` (Chapelle's model).

    The likeliest logistic p is that of an ordinary fit in which a clean-looking row weighs F (1 - p) / (1 - p F). That
    depends little on p, so two fits to a sample settle the weights.
    """
    logs, known, sample = log1p(filled(train.X)), share_known(train), _sample(train)
    model = None
    for rows in (sample, sample, slice(None)):
        X, y, F = logs[rows], train.y[rows], known[rows]
        p = 0.0 if model is None else _probability(model, X)
        model = LogisticClassifier().fit(X, y, np.where(y, 1, F * (1 - p) / (1 - p * F)))
    p = _probability(model, logs)
    return np.where(train.y, 1, p * (1 - known) / (1 - p * known))


def _probability(model: Any, X: np.ndarray) -> Any:
    return model.predict_proba(X)[:, 1].clip(max=1 - 1e-9)


def share_explained_by_date(train: Training) -> np.ndarray:
    """For each metric, the share of the variance of its ranks that lies between ten equally full periods.

    Parameters
    ----------
    train : Training
        Dated rows.
    """
    rows = train.take(_sample(train))
    ranks = rankdata(filled(rows.X), axis=0) - (len(rows) + 1) / 2
    period = np.ceil(PERIODS * (rankdata(np.asarray(rows.date).view(np.int64)) / len(rows)))
    is_in = period == np.unique(period)[:, None]
    between = (np.square(is_in @ ranks).T / is_in.sum(axis=1)).sum(axis=1)
    by_chance = (len(is_in) - 1) / max(len(rows) - 1, 1)
    return np.asarray(between / np.square(ranks).sum(axis=0).clip(1e-300) - by_chance)


def _sample(train: Training) -> np.ndarray | slice:
    """The rows of evenly spaced dates, or all if those hold too few of a class."""
    dates = np.asarray(train.date)
    distinct, position = np.unique(dates.view(np.int64), return_inverse=True)
    rows = np.flatnonzero(position % (1 + len(distinct) // SAMPLE) == 0)
    return rows if np.bincount(train.y[rows], minlength=2).min() >= LEAST_AT_RISK else slice(None)


def _takes_weights(learner: Any) -> bool:
    """Known for sure: a learner that ignored them would take each supposed defect for a whole one."""
    if type(learner) is Technique:
        return all(type(step) in _PASS_WEIGHTS_ON for step in learner.steps) and _takes_weights(
            learner.learner
        )
    is_plain = not {"estimator", "estimators"} & vars(learner).keys()
    return is_plain and has_fit_parameter(learner, "sample_weight")

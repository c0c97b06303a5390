"""Any scikit-learn estimator as a technique."""

import copy
import re
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from defecteval.data.rows import Rows, Training
from defecteval.errors import CannotApply, InputError
from defecteval.interface import BaseTechnique
from defecteval.learners import C45Classifier, ForestClassifier, LogisticClassifier, LogLogistic, NaiveBayes
from defecteval.learners.checks import refuse_non_finite
from defecteval.metrics.inputs import from_logits
from defecteval.techniques import fitted, routing
from defecteval.techniques.parts import package, parts


class Learner(BaseTechnique):
    """A scikit-learn estimator as a technique.

    A classifier learns whether a row is defective, and a regressor its count of defects.
    It gets the metrics as a DataFrame, so that a pipeline can pick them by name.
    """

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    @property
    def kind(self) -> str:  # type: ignore[override]
        return (
            "probabilities" if self.is_compiled else fitted.kind_of(getattr(self, "model_", self.estimator))
        )

    @property
    def is_compiled(self) -> bool:
        """Whether it is one of the library's own learners, unchanged: those take plain arrays."""
        return type(self.estimator) in (
            C45Classifier,
            ForestClassifier,
            LogisticClassifier,
            LogLogistic,
            NaiveBayes,
        )

    def fit(self, train: Training) -> Self:
        classifies = self.kind != "counts"
        if not len(train) or (classifies and not train.has_both_classes):
            raise CannotApply("the treated training data lacks one of the two classes")
        if self.is_compiled:
            self.model_ = copy.copy(self.estimator).fit(train.X, train.y, train.weights)
            return self
        self.model_ = clone(self.estimator, safe=False)
        if any(type(part).__name__ == "TimeSeriesSplit" for part in parts(self.model_)):
            train = _by_date(train)
        y = train.y.astype(np.int64 if classifies else np.float64)
        self.model_ = routing.fitted(self.model_, self._frame(train), y, train)
        self.chosen_ = fitted.chosen_by(self.model_)
        return self

    def predict(self, test: Rows) -> np.ndarray:
        if self.is_compiled:
            return np.asarray(self.model_.predict_proba(test.X)[:, 1])
        self.threshold_ = fitted.own_threshold(self.model_, kind := self.kind)
        return fitted.scores(self.model_, self._frame(test), kind)

    def _frame(self, rows: Rows) -> pd.DataFrame:
        names = rows.metrics if len(rows.metrics) == rows.X.shape[1] else None
        refuse_non_finite(rows.X, names, allow_missing=True, where="the treated data")
        return pd.DataFrame(rows.X, columns=names and _accepted_names(names, self.estimator), copy=True)

    def reweighted(self, weights: np.ndarray | None) -> Self:
        """For C4.5: a tree on the same rows with other weights."""
        other = copy.copy(self)
        other.model_ = self.model_.reweighted(weights)
        return other


class Wrapper(BaseTechnique):
    """A technique whose scores are those of its `learner`, and so are its kind, its threshold and its order."""

    learner: Any

    @property
    def kind(self) -> str:  # type: ignore[override]
        return getattr(self, "kind_", None) or as_technique(self.learner).kind

    def _scores_of(self, model: BaseTechnique, test: Rows) -> np.ndarray:
        scores = model.predict(test)
        self.kind_, self.threshold_ = model.kind, model.threshold_
        self.chosen_, self.risk_ = model.chosen_, model.risk_
        return np.asarray(scores)


def as_technique(value: Any) -> BaseTechnique:
    """A technique as it is, and a scikit-learn classifier or regressor as a `Learner`."""
    if isinstance(value, BaseTechnique):
        return value
    if isinstance(value, type) or not hasattr(value, "fit"):
        raise InputError(
            f"Expected an instance of a scikit-learn estimator or of BaseTechnique, got {value!r}."
        )
    if fitted.estimator_type(value) not in (None, "classifier", "regressor"):
        raise InputError(
            f"{type(value).__name__} is no classifier or regressor, so its scores say nothing of which rows "
            "are defective. "
            "Wrap it in a BaseTechnique that turns them the right way."
        )
    return Learner(value)


def trained(learner: Any, train: Training) -> BaseTechnique:
    """A copy of a technique or an estimator, fitted."""
    model = copy.deepcopy(learner) if isinstance(learner, BaseTechnique) else Learner(learner)
    model.fit(train)
    return model


def as_amounts(model: BaseTechnique, scores: np.ndarray) -> np.ndarray:
    """The scores that `model` has just given, from 0 up, for a technique that averages or multiplies them."""
    return from_logits(scores) if model.kind == "margins" else scores.clip(0)


def flags(model: BaseTechnique, scores: np.ndarray) -> np.ndarray:
    """Which of the rows that `model` has just scored it flags."""
    return np.asarray(scores > model.threshold_for(scores))


def _accepted_names(names: tuple[str, ...], estimator: Any) -> list[str]:
    """XGBoost and LightGBM refuse a name such as `size [loc]`. One that the estimator's settings mention stays."""
    every = list(parts(estimator))
    if {"xgboost", "lightgbm"}.isdisjoint(package(base) for part in every for base in type(part).__mro__):
        return list(names)
    settings = repr([vars(part) for part in every])
    return [
        name if name.isidentifier() or repr(name) in settings else re.sub(r"\W", "_", f"{name}_{position}")
        for position, name in enumerate(names)
    ]


def _by_date(train: Training) -> Training:
    """TimeSeriesSplit takes the order of the rows for their order in time."""
    if train.date is None or np.isnat(train.date).any():
        raise InputError("TimeSeriesSplit needs a date for every training row.")
    return train.take(np.argsort(train.date, kind="stable"))

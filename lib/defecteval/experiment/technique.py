"""A technique: treatments, then a learner."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.base import clone, is_regressor
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from defecteval.data import Release
from defecteval.errors import CannotApply, InputError
from defecteval.learners import Baseline, C45Classifier, LogLogistic
from defecteval.learners.checks import refuse_non_finite
from defecteval.treatments import Training, Treatment
from defecteval.treatments.base import read_only

KEPT_MODELS = 8  # per training set, for test releases that lead to the same treated data
OWN_LEARNERS = (C45Classifier, LogLogistic)


@dataclass(frozen=True)
class Technique:
    """`treatment` is one Treatment, a list of them to apply in order, or None. `learner` is a scikit-learn
    classifier, a regressor (of defect counts) or a Baseline. `metrics` narrows the metrics to use."""

    treatment: Treatment | Sequence[Treatment] | None
    learner: Any
    metrics: Sequence[str] | None = None

    def __post_init__(self) -> None:
        for step in self.steps:
            if not isinstance(step, Treatment):
                raise InputError(
                    f"treatment must be an instance of defecteval.treatments.Treatment, got {step!r}."
                )
        if isinstance(self.learner, type) or not (hasattr(self.learner, "fit") or self.is_baseline):
            raise InputError(
                f"learner must be a scikit-learn estimator (an instance) or a baseline, got {self.learner!r}."
            )

    @property
    def steps(self) -> list[Treatment]:
        if self.treatment is None:
            return []
        return list(self.treatment) if isinstance(self.treatment, Sequence) else [self.treatment]

    @property
    def is_baseline(self) -> bool:
        return isinstance(self.learner, Baseline)

    def seeded(self, seed: int) -> Self:
        """A copy in which every `random_state` left at None is `seed`."""
        return replace(
            self, treatment=[seeded(step, seed) for step in self.steps], learner=seeded(self.learner, seed)
        )


def seeded(estimator: Any, seed: int) -> Any:
    copy = clone(estimator, safe=False)
    parameters = copy.get_params() if hasattr(copy, "get_params") else {}
    unset = {
        name: seed for name, value in parameters.items() if name.endswith("random_state") and value is None
    }
    return copy.set_params(**unset) if unset else copy


def scores_of(model: Any, X: Any) -> np.ndarray:
    """Probabilities if the model has them; else its margins squashed so that above 0.5 means flagged;
    else its predictions, which for a regressor are counts and so never negative."""
    if hasattr(model, "predict_proba"):
        return np.asarray(model.predict_proba(X)[:, 1], dtype=np.float64)
    if hasattr(model, "decision_function"):
        return np.asarray(expit(model.decision_function(X)))
    return np.asarray(model.predict(X), dtype=np.float64).clip(0)


class Trained:
    """A technique with one training set. It scores test releases, and refits only for other treated data."""

    def __init__(self, technique: Technique, releases: Sequence[Release]) -> None:
        self.technique, self.learner = technique, technique.learner
        if technique.is_baseline:
            return
        self.counts = hasattr(self.learner, "__sklearn_tags__") and is_regressor(self.learner)
        self.train = Training.of([self._narrowed(release) for release in releases], counts=self.counts)
        self.for_trees = getattr(self.learner, "affine_invariant", False)
        self._prepared: dict[int, tuple[Training, Treatment, Training]] = {}
        self._models: list[tuple[Training, Any]] = []

    def scores(self, release: Release) -> np.ndarray:
        """One score per module. The release's labels go no further than this method."""
        if self.technique.is_baseline:
            return np.asarray(self.learner.score_release(release))
        train, test = self._treated(self._narrowed(release).X)
        if test.shape != (len(release), train.X.shape[1]):
            raise InputError(
                f"The treatment must return test metrics of shape {(len(release), train.X.shape[1])}, got {test.shape}."
            )
        return scores_of(self._model(train), self._input(test, train))

    def _narrowed(self, release: Release) -> Release:
        return release if self.technique.metrics is None else release.with_metrics(self.technique.metrics)

    def _treated(self, test: np.ndarray) -> tuple[Training, np.ndarray]:
        train = self.train
        for position, step in enumerate(self.technique.steps):
            if position not in self._prepared or self._prepared[position][0] is not train:
                fresh = clone(step)
                self._prepared[position] = (train, fresh, fresh.prepare(train))
            _, fresh, prepared = self._prepared[position]
            if not isinstance(prepared, Training):
                raise InputError(f"{type(step).__name__}.prepare must return the training data.")
            test = read_only(_narrowed_like(test, train, prepared))
            match (fresh.adapt_for_trees if self.for_trees else fresh.adapt)(prepared, test):
                case (Training() as train, adapted):
                    # Test metrics that `adapt` has changed are its own to keep in step.
                    test = _narrowed_like(test, prepared, train) if adapted is test else np.asarray(adapted)
                case _:
                    raise InputError(
                        f"{type(step).__name__}.adapt must return the training data and the test metrics."
                    )
        return train, np.asarray(test)

    def _model(self, train: Training) -> Any:
        same_rows = [
            (old, model) for old, model in self._models if _same(old.y, train.y) and _same(old.X, train.X)
        ]
        for old, model in same_rows:
            if _same(old.weights, train.weights):
                return model
        if same_rows and isinstance(self.learner, C45Classifier):
            model = same_rows[0][1].reweighted(train.weights)
        else:
            model = self._fit(train)
        self._models = [(train, model), *self._models[: KEPT_MODELS - 1]]
        return model

    def _fit(self, train: Training) -> Any:
        if not len(train.y) or (not self.counts and (train.y.all() or not train.y.any())):
            raise CannotApply("the treated training data lacks one of the two classes")
        model = clone(self.learner, safe=False)
        weights = {} if train.weights is None else {_weight_argument(model): train.weights}
        y = train.y if self.counts or isinstance(model, OWN_LEARNERS) else train.y.astype(np.int64)
        model.fit(self._input(train.X, train), y, **weights)
        return model

    def _input(self, X: np.ndarray, train: Training) -> Any:
        """Other learners get a DataFrame, so that a pipeline can pick its metrics by name."""
        names = train.metrics if len(train.metrics) == X.shape[1] else None
        if isinstance(self.learner, OWN_LEARNERS):
            return X
        refuse_non_finite(X, names, allow_missing=True, where="the treated data")
        return pd.DataFrame(X, columns=names, copy=True)


def _narrowed_like(test: np.ndarray, before: Training, after: Training) -> np.ndarray:
    if after.metrics == before.metrics or not set(after.metrics) <= set(before.metrics):
        return test
    return test[:, [before.metrics.index(name) for name in after.metrics]]


def _same(a: np.ndarray | None, b: np.ndarray | None) -> bool:
    if a is b or a is None or b is None:
        return a is b
    return a.shape == b.shape and a[-1:].tobytes() == b[-1:].tobytes() and a.tobytes() == b.tobytes()


def _weight_argument(model: Any) -> str:
    if isinstance(model, Pipeline):
        name, last = model.steps[-1]
        return f"{name}__{_weight_argument(last)}"
    if not (has_fit_parameter(model, "sample_weight") or has_fit_parameter(model, "params")):
        raise InputError(
            f"The treatment weights the rows, but {type(model).__name__}.fit takes no sample_weight."
        )
    return "sample_weight"

"""Treatments, and then a learner."""

import copy
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from defecteval.data.rows import Rows, Training
from defecteval.errors import CannotApply, InputError
from defecteval.learners import C45Classifier, LogisticClassifier
from defecteval.techniques.learner import Wrapper, as_technique, trained
from defecteval.techniques.parts import parts
from defecteval.techniques.scorers import Scorer
from defecteval.treatments import Impute, Treatment
from defecteval.treatments.resample import Resample

KEPT_MODELS = 8  # per training set, for test releases that lead to the same treated data


class Technique(Wrapper):
    """Treat the data, and then learn from it. The learner is refitted only when the treated rows differ.

    Parameters
    ----------
    treatment : Treatment, sampler or list
        A Treatment, a sampler such as SMOTE, a list of them to apply in order, or None.
    learner : estimator or technique
        A scikit-learn classifier, a regressor of defect counts, or any other technique.
    metrics : list of str, optional
        The metrics to use; by default all.
    cache_key : str, optional
        Lets the cache serve code of your own. Change it whenever that code changes.
    """

    def __init__(
        self, treatment: Any, learner: Any, metrics: Sequence[str] | None = None, cache_key: str | None = None
    ) -> None:
        self.treatment, self.learner, self.metrics, self.cache_key = treatment, learner, metrics, cache_key
        as_technique(learner)
        for step in self.steps:
            if not isinstance(step, Treatment):
                raise InputError(
                    f"treatment must be an instance of defecteval.treatments.Treatment, got {step!r}."
                )

    @property
    def steps(self) -> list[Treatment]:
        listed = self.treatment if isinstance(self.treatment, Sequence) else [self.treatment]
        steps = [step for step in listed if step is not None]
        return [Resample(step) if hasattr(step, "fit_resample") else step for step in steps]

    def fit(self, train: Training) -> Self:
        train = self._narrowed(self._with_scorers_size(train))
        self.train_ = train.replace(y=train.defects) if self.kind == "counts" else train
        self._steps = self.steps
        self._prepared: dict[int, tuple[Training, Treatment, Training]] = {}
        self._models: list[tuple[Training, Any]] = []
        return self

    def predict(self, test: Rows) -> np.ndarray:
        train, test = self.train_, self._narrowed(test)
        for position in range(len(self._steps)):
            train, test = self._treated(position, train, test)
        return self._scores_of(self._model(train), test)

    def _narrowed(self, rows: Any) -> Any:
        return rows if self.metrics is None else rows.keep_metrics(self.metrics)

    def _with_scorers_size(self, train: Training) -> Training:
        """A scorer that names its size column means that column before any treatment."""
        named = {part.size for part in parts(self.learner) if isinstance(part, Scorer)} - {None}
        if len(named) > 1:
            raise InputError(
                f"The scorers of one technique must name one size, got {sorted(map(str, named))}."
            )
        for column in named:
            rows = train if isinstance(column, str) else self._narrowed(train)
            return train.replace(size=rows.keep_metrics([column]).X[:, 0])
        return train

    def _treated(self, position: int, train: Training, test: Rows) -> tuple[Training, Rows]:
        if position not in self._prepared or self._prepared[position][0] is not train:
            step = copy.deepcopy(self._steps[position])
            self._prepared[position] = (train, step, _checked(step.prepare(train), step, "prepare"))
        _, step, prepared = self._prepared[position]
        test = _narrowed_like(test, prepared)
        adapt = step.adapt_test_side if self._may_move_to_test_side(position) else step.adapt
        match adapt(prepared, test.X):
            case (treated, X):
                treated = _checked(treated, step, "adapt")
            case _:
                raise InputError(
                    f"{type(step).__name__}.adapt must return the training data and the test metrics."
                )
        # Test metrics that `adapt` has changed are its own to keep in step.
        X = _narrowed_like(test, treated).X if X is test.X else np.asarray(X)
        if X.shape != (expected := (len(test), treated.X.shape[1])):
            raise InputError(
                f"{type(step).__name__} must give test metrics of shape {expected}, got {X.shape}."
            )
        return treated, test.replace(X=X, metrics=treated.metrics)

    def _may_move_to_test_side(self, position: int) -> bool:
        """C4.5 and standardised logistic regression are indifferent to each metric's origin and unit. So a last step
        that only shifts or scales the training data may do the reverse to the test data, and one model serves every
        test. A subclass may do more."""
        is_last = position == len(self._steps) - 1
        offers = "adapt_test_side" in vars(type(self._steps[position]))
        return (
            is_last and offers and type(behind_imputer(self.learner)) in (C45Classifier, LogisticClassifier)
        )

    def _model(self, train: Training) -> Any:
        same_rows = [(old, model) for old, model in self._models if _same_rows(old, train)]
        for old, model in same_rows:
            if _same(old.weights, train.weights):
                return model
        if same_rows and type(self.learner) is C45Classifier:
            model = same_rows[0][1].reweighted(train.weights)
        else:
            model = trained(self.learner, train)
        self._models = [(train, model), *self._models[: KEPT_MODELS - 1]]
        return model


def behind_imputer(learner: Any) -> Any:
    """The learner of a technique that only fills the gaps first; anything else as it is."""
    only_imputes = (
        type(learner) is Technique and type(learner.treatment) is Impute and learner.metrics is None
    )
    return learner.learner if only_imputes else learner


def _checked(train: Any, step: Treatment, method: str) -> Training:
    name = type(getattr(step, "sampler", step)).__name__
    if not isinstance(train, Training):
        raise InputError(f"{name}.{method} must return the training data.")
    if not len(train):
        raise CannotApply(f"{name} leaves no training rows")
    if len(train.y) != len(train):
        raise InputError(f"{name}.{method} must return a label for each of its {len(train)} rows.")
    if train.weights is not None and len(train.weights) != len(train):
        raise InputError(
            f"{name} makes other rows, which have no weights. Put it before the step that weights them."
        )
    return train


def _narrowed_like(test: Rows, train: Training) -> Rows:
    """The test rows with only those metrics that a treatment has kept in the training rows."""
    if train.metrics == test.metrics or not {*map(str.casefold, train.metrics)} <= {
        *map(str.casefold, test.metrics)
    }:
        return test
    return test.keep_metrics(train.metrics)


def _same_rows(a: Training, b: Training) -> bool:
    return a is b or all(_same(getattr(a, name), getattr(b, name)) for name in ("y", "X", "release", "size"))


def _same(a: np.ndarray | None, b: np.ndarray | None) -> bool:
    if a is b or a is None or b is None:
        return a is b
    return a.shape == b.shape and a[-1:].tobytes() == b[-1:].tobytes() and a.tobytes() == b.tobytes()

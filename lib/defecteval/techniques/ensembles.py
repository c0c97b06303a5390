"""Techniques that fit many models, each to a part of the training data."""

from collections.abc import Callable
from functools import partial
from numbers import Integral
from typing import Any, Self

import numpy as np

from defecteval.data.rows import Rows, Training
from defecteval.errors import CannotApply, InputError
from defecteval.interface import BaseTechnique
from defecteval.metrics import confusion
from defecteval.techniques.learner import Learner, Wrapper, as_amounts, flags, trained
from defecteval.techniques.treated import behind_imputer
from defecteval.treatments import Impute
from defecteval.treatments.columns import filled, z_scores
from defecteval.treatments.memo import Memo, checksum

# Training sets overlap, so the work on one of their parts is kept for the next.
_RELEASE_MODELS: Memo[BaseTechnique] = Memo(128)
_PROJECT_MODELS: Memo[BaseTechnique] = Memo(64)
_PROJECT_TRIALS: Memo[float] = Memo(50_000)


class Koshgoftaar08(BaseTechnique):
    """Khoshgoftaar, Rebours and Seliya: one model per training release. The score is the share that vote defective.

    Half of the votes flag a row. A release of one class always votes for it. The name is spelt as by Herbold et al.

    Parameters
    ----------
    learner : estimator or technique
        A scikit-learn classifier or a technique. A copy is fitted to each training release with both classes.
    """

    threshold_ = float(np.nextafter(0.5, 0))

    def __init__(self, learner: Any) -> None:
        self.learner = learner

    def fit(self, train: Training) -> Self:
        releases = list(_parts_of(train, "release", self).values())
        memo, recipe = _RELEASE_MODELS if _repeats(self.learner, train) else Memo(0), repr(self.learner)
        self.models_ = [
            memo.get((recipe, checksum(own.X, own.y)), partial(trained, self.learner, own))
            for own in releases
            if own.has_both_classes
        ]
        self.fixed_votes_ = [bool(own.y[0]) for own in releases if not own.has_both_classes]
        return self

    def predict(self, test: Rows) -> np.ndarray:
        votes = sum((flags(model, model.predict(test)) for model in self.models_), np.zeros(len(test)))
        return (votes + sum(self.fixed_votes_)) / (len(self.models_) + len(self.fixed_votes_))


class Uchigaki12(BaseTechnique):
    """Uchigaki et al.: one model per metric, averaged with their training MCCs as weights.

    Each side is z-scored by itself. A negative MCC counts as 0, and if all are 0 the models count equally.

    Parameters
    ----------
    learner : estimator or technique
        A scikit-learn classifier or a technique. A copy is fitted to each metric.
    """

    def __init__(self, learner: Any) -> None:
        self.learner = learner

    def fit(self, train: Training) -> Self:
        self.models_, mccs = [], []
        for own in _each_metric(train):
            self.models_.append(model := trained(self.learner, own))
            mccs.append(confusion(own.y, flags(model, model.predict(own.unlabelled()))).mcc)
        self.weights_ = np.clip(mccs, 0, None) if max(mccs) > 0 else np.ones(len(mccs))
        return self

    def predict(self, test: Rows) -> np.ndarray:
        members = zip(self.models_, self.weights_, _each_metric(test), strict=True)
        total = sum(
            weight * as_amounts(model, model.predict(own)) for model, weight, own in members if weight
        )
        return np.asarray(total / self.weights_.sum())


class Bellwether(Wrapper):
    """Krishna and Menzies: learn from the one project that best predicts the other *training* projects.

    The best has the highest median G-measure; of equals, the first by name. `chosen_` names it.

    Parameters
    ----------
    learner : estimator or technique
        A scikit-learn estimator or a technique. A copy is fitted to each training project that has both classes.
    """

    def __init__(self, learner: Any) -> None:
        self.learner = learner

    def fit(self, train: Training) -> Self:
        self.impute_ = Impute()
        train = self.impute_.prepare(train)
        projects = {
            name: own for name, own in _parts_of(train, "project", self).items() if own.has_both_classes
        }
        if not projects:
            raise CannotApply("no training project has both classes")
        models, trials = _PROJECT_MODELS, _PROJECT_TRIALS
        if not _repeats(self.learner, train):
            models, trials = Memo(len(projects)), Memo(0)
        recipe = repr(self.learner)
        keys = {name: (name, recipe, checksum(own.X, own.y)) for name, own in projects.items()}

        def model(source: str) -> BaseTechnique:
            return models.get(keys[source], lambda: trained(self.learner, projects[source]))

        def trial(source: str, target: str) -> float:
            return trials.get((keys[source], keys[target]), lambda: _g(model(source), projects[target]))

        best = _highest_median(list(projects), trial)
        self.model_, self.project_ = model(best), best
        return self

    def predict(self, test: Rows) -> np.ndarray:
        scores = self._scores_of(self.model_, test.replace(X=self.impute_.filled(test.X)))
        self.chosen_ = {"project": self.project_, **self.chosen_}
        return scores


def _highest_median(projects: list[str], trial: Callable[[str, str], float]) -> str:
    """The source whose trials on the others have the highest median. One that fails in most is tried no further."""
    best, to_beat, latest = projects[0], -1.0, dict.fromkeys(projects, 0.0)
    for source in projects:
        targets = [each for each in projects if each != source]
        found = []
        for target in sorted(targets, key=latest.__getitem__):  # the hardest first
            latest[target] = trial(source, target)
            found.append(latest[target])
            if sum(each <= to_beat for each in found) > len(targets) / 2:
                break
        else:
            if (median := round(float(np.median(found or [0])), 12)) > to_beat:
                best, to_beat = source, median
    return best


def _repeats(learner: Any, train: Training) -> bool:
    """Whether a model depends on its metrics and labels alone, as is known only of the library's own learners."""
    learner = behind_imputer(learner)
    is_seeded = isinstance(getattr(learner, "random_state", 0), Integral)
    return Learner(learner).is_compiled and is_seeded and train.weights is None


def _g(model: BaseTechnique, target: Training) -> float:
    return float(confusion(target.y, flags(model, model.predict(target.unlabelled()))).g)


def _parts_of(train: Training, unit: str, technique: BaseTechnique) -> dict[Any, Training]:
    if (labels := getattr(train, unit)) is None:
        raise InputError(f"{type(technique).__name__} needs each row's {unit}, which a treatment dropped.")
    return {label.item(): train.take(labels == label) for label in np.unique(labels)}


def _each_metric(rows: Any) -> list[Any]:
    columns = np.ascontiguousarray(z_scores(filled(rows.X)).T)
    return [
        rows.replace(X=column[:, None], metrics=(name,))
        for column, name in zip(columns, rows.metrics, strict=True)
    ]

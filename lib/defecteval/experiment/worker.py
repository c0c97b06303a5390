"""What one job of `predict` does: fit a technique to a batch of training sets, and score their tests."""

import copy
import random
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple

import numpy as np
import sklearn

from defecteval.data import Release
from defecteval.data.rows import Rows, Training
from defecteval.errors import CannotApply, DefectevalError, InputError
from defecteval.experiment.plan import Fit
from defecteval.interface import BaseTechnique
from defecteval.metrics.inputs import require_one_of
from defecteval.metrics.scored import KINDS

# How scikit-learn and imbalanced-learn say that there are too few rows for their neighbours or their folds.
_TOO_FEW_ROWS = re.compile(
    r"Expected n_neighbors <=|cannot be greater than the number of members|Cannot have number of (splits|folds)"
    r"|Requesting \d+-fold|least populated class|Not any neigbours belong|No samples will be generated"
    r"|No clusters found"
)


class Surroundings(NamedTuple):
    """What foreign code may read besides its arguments: the global random numbers, and scikit-learn's settings."""

    seed: int
    config: dict[str, Any]

    @contextmanager
    def applied(self) -> Iterator[None]:
        before = random.getstate(), np.random.get_state()
        random.seed(self.seed)
        np.random.seed(self.seed)
        try:
            with sklearn.config_context(**self.config):
                yield
        finally:
            random.setstate(before[0])
            np.random.set_state(before[1])


class Task(NamedTuple):
    name: str
    technique: BaseTechnique
    fits: list[Fit]
    on_training: bool
    checksums: tuple[str, ...]  # of the job's releases
    surroundings: Surroundings | None


class Answer(NamedTuple):
    score: np.ndarray
    kind: str
    threshold: float
    chosen: Mapping[str, Any]
    risk: np.ndarray | None


def work(task: Task, *releases: Release) -> list[list[Answer | str]]:
    """For each fit: the answer to each test, or why there is none; and then, if asked, that to its training rows."""
    by_checksum = dict(zip(task.checksums, releases, strict=True))
    answers = []
    for fit in task.fits:
        train = Training.of([part.cut_from(by_checksum) for part in fit.train], fit.moment)
        tests = [Rows.of([part.cut_from(by_checksum)]) for part in fit.tests]
        tests += [train.unlabelled()] * task.on_training
        answers.append(list(_answers(task, train, tests)))
    return answers


def _answers(task: Task, train: Training, tests: list[Rows]) -> Iterator[Answer | str]:
    model, surroundings = None, task.surroundings.applied if task.surroundings else nullcontext
    for test in tests:
        try:
            if model is None:
                with surroundings():
                    (fresh := copy.deepcopy(task.technique)).fit(train)
                model = fresh
            with surroundings():
                answer = _answer(model, test)
            yield answer
        except CannotApply as reason:
            yield str(reason)
        except Exception as error:
            if not _TOO_FEW_ROWS.search(str(error)):
                raise DefectevalError(_failure(task.name, train, test, error)) from error
            yield "the training set has too few rows of a class for the technique's neighbours or folds"


def _answer(model: BaseTechnique, test: Rows) -> Answer:
    score = _one_per_row(model.predict(test), test, "predict must return")
    require_one_of("A technique's kind", model.kind, KINDS)
    if model.kind == "probabilities":
        if score.min() < 0 or score.max() > 1 + 1e-6:
            raise InputError(
                f"Scores from {score.min():g} to {score.max():g} are no probabilities. "
                "Set the technique's kind to 'ranking', 'counts' or 'margins'."
            )
        score.clip(max=1, out=score)
    if np.isnan(threshold := float(model.threshold_for(score))):
        raise InputError("Its threshold_ is NaN, which would flag nothing.")
    risk = None if model.risk_ is None else _one_per_row(model.risk_, test, "risk_ must hold")
    return Answer(score, model.kind, threshold, dict(model.chosen_), risk)


def _one_per_row(returned: Any, test: Rows, demand: str) -> np.ndarray:
    score = np.array(returned, dtype=np.float64)
    if score.shape != (len(test),):
        raise InputError(f"{demand} {len(test)} finite scores, one per row; got shape {score.shape}.")
    if (bad := ~np.isfinite(score)).any():
        what = "NaN" if np.isnan(score).any() else "infinite"
        raise InputError(f"{demand} finite scores, but {bad.sum()} of {len(score)} are {what}.")
    return score


def _failure(name: str, train: Training, test: Rows, error: Exception) -> str:
    trained_on = ", ".join(train.releases[:3]) + (" and others" if len(train.releases) > 3 else "")
    # When every fit of a search fails, scikit-learn gives the cause only on its message's last line.
    lines = str(error).strip().splitlines() or [""]
    cause = lines[-1] if "fits failed" in lines[0] else lines[0]
    if not isinstance(error, DefectevalError):
        cause = f"{type(error).__name__}: {cause}"
    gaps = np.isnan(train.X).any(axis=0) | np.isnan(test.X).any(axis=0)
    if gaps.any() and "NaN" in str(error):
        holed = ", ".join(np.array(test.metrics)[gaps])
        cause += f" Values are missing in {holed}: use C4.5, or a pipeline with an imputer."
    tested_on = "its own training rows" if test.X is train.X else test.releases[0]
    return f"{name} failed when trained on {trained_on} and tested on {tested_on}. {cause}"

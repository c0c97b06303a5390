"""What one job of `evaluate` does: fit, score and measure a batch of training sets."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from defecteval.data import Release
from defecteval.errors import CannotApply, DefectevalError
from defecteval.experiment.plan import Fit
from defecteval.experiment.technique import Technique, Trained
from defecteval.metrics import Predictions, lookup
from defecteval.metrics.inputs import quietly


class Task(NamedTuple):
    name: str
    technique: Technique
    fits: list[Fit]
    measures: tuple[str, ...]
    threshold: float
    keep_scores: bool


class Outcome(NamedTuple):
    values: tuple[float, ...] | None  # tp, fn, tn, fp, then the measures; None if skipped
    reason: str = ""
    scores: np.ndarray | None = None


def work(task: Task, *releases: Release) -> list[Outcome]:
    """One outcome per test of each fit."""
    by_checksum = {release.checksum: release for release in releases}
    measures = [lookup(name) for name in task.measures]
    needs_training = any("training" in measure.needs for measure in measures)
    outcomes = []
    for fit in task.fits:
        train = [part.cut_from(by_checksum) for part in fit.train]
        model, on_training = Trained(task.technique, train), None
        for part in fit.tests:
            test = part.cut_from(by_checksum)
            try:
                if needs_training and on_training is None:
                    on_training = _predictions(task, model, _pooled(train), None)
                predictions = _predictions(task, model, test, on_training)
                with quietly():
                    values = (
                        *predictions.matrix,
                        *(float(measure.compute(predictions)) for measure in measures),
                    )
                outcomes.append(
                    Outcome(values, scores=np.asarray(predictions.score) if task.keep_scores else None)
                )
            except CannotApply as reason:
                outcomes.append(Outcome(None, str(reason)))
            except Exception as error:
                raise DefectevalError(_failure(task.name, train, test, error)) from error
    return outcomes


def _predictions(task: Task, model: Trained, release: Release, training: Predictions | None) -> Predictions:
    scores = model.scores(release)
    return Predictions(
        release.defects, scores, release.size, task.threshold, task.technique.is_baseline, training
    )


def _pooled(releases: Sequence[Release]) -> Release:
    if len(releases) == 1:
        return releases[0]
    sizes = [release.size for release in releases if release.size is not None]
    return Release(
        name="the training set",
        project="",
        metrics=releases[0].metrics,
        X=np.concatenate([release.X for release in releases]),
        defects=np.concatenate([release.defects for release in releases]),
        size=np.concatenate(sizes) if len(sizes) == len(releases) else None,
    )


def _failure(name: str, train: Sequence[Release], test: Release, error: Exception) -> str:
    trained_on = ", ".join(release.name for release in train[:3]) + (" and others" if len(train) > 3 else "")
    cause = str(error).strip().partition("\n")[0]
    if not isinstance(error, DefectevalError):
        cause = f"{type(error).__name__}: {cause}"
    gaps = np.any([np.isnan(release.X).any(axis=0) for release in (*train, test)], axis=0)
    if gaps.any() and "NaN" in cause:
        holed = ", ".join(np.array(test.metrics)[gaps])
        cause += f" Values are missing in {holed}: use C4.5, or a pipeline with an imputer."
    return f"{name} failed when trained on {trained_on} and tested on {test.name}. {cause}"

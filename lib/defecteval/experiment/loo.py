"""Leave-one-out predictions for many releases, sets of metrics and learners, in parallel and cached."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from itertools import chain, product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import sklearn

from defecteval import limits
from defecteval.data import Release
from defecteval.data.predictions import Predictions, Run
from defecteval.errors import InputError
from defecteval.experiment.fingerprint import fingerprint
from defecteval.experiment.jobs import Job, run_jobs, scheduler_address
from defecteval.experiment.plan import Checksums
from defecteval.experiment.worker import Surroundings
from defecteval.learners import loo_forest, loo_logistic_folds
from defecteval.learners.generic import loo_scores
from defecteval.metrics import Scored
from defecteval.splits.core import FROM_THE_FUTURE, skipped_table
from defecteval.techniques.parts import seeded

BATCH = 14  # sets of metrics per job


class _Task(NamedTuple):
    learner: Any
    metric_sets: Sequence[tuple[str, ...]]
    n_trees: int
    seed: int
    surroundings: Surroundings | None


def leave_one_out(
    releases: Iterable[Release],
    learners: Mapping[str, Any],
    metric_sets: Iterable[Sequence[str]],
    *,
    n_trees: int = 1500,
    seed: int = 0,
    n_jobs: int = -1,
    cache: bool = True,
    scheduler: str | None = None,
) -> Predictions:
    """Score each module by a model of the other modules of its release, for many releases and sets of metrics.

    Parameters
    ----------
    releases : list of Release
        A corpus, or any other collection of releases.
    learners : dict
        A dictionary from names to "logistic", "forest" (both compiled) or scikit-learn classifiers that give
        probabilities.
    metric_sets : list of list of str
        Lists of metrics' names. Each learner is run on each list.
    n_trees : int, default=1500
        For "forest", how many trees vote on each module.
    seed : int, default=0
        Seeds the forest, and fills every `random_state` left at None.
    n_jobs, cache, scheduler
        As in `predict`.

    Returns
    -------
    Predictions
        Predictions, for `measure`. The `technique` is the learner's name, with the metrics if there are several sets.
        The evaluations also have the `learner`, the `metrics`, and a count of `separable` folds: those of "logistic" in
        which a line separates the classes completely.

    Examples
    --------
    >>> import defecteval as de
    >>> predictions = leave_one_out(de.simulate(n_projects=1, n_releases=1), {"Mine": "logistic"}, [["loc", "cbo"]])
    >>> de.measure(predictions, ["auc"]).auc.round(1).tolist()
    [0.6]
    """
    sets = [tuple(names) for names in metric_sets]
    used = list(dict.fromkeys(name for names in sets for name in names))
    releases = list(releases)
    left_out = [release.name for release in releases if release.with_metrics(used).sees_the_future]
    releases = [release for release in releases if release.name not in left_out]
    jobs, models, checksums = [], [], Checksums()
    for learner in learners.values():
        if isinstance(learner, str) and learner not in ("logistic", "forest"):
            raise InputError(
                f"A learner is 'logistic', 'forest' or a scikit-learn classifier; got {learner!r}."
            )
    ready = {name: seeded(learner, seed) for name, learner in learners.items()}
    code = {name: fingerprint(learner) for name, learner in ready.items()}
    for release, (name, learner), start in product(releases, ready.items(), range(0, len(sets), BATCH)):
        limits.enforce(
            "LOO_ROWS", len(release), f"The number of modules of {release.name} for exact leave-one-out"
        )
        surroundings = Surroundings(seed, sklearn.get_config()) if code[name].foreign else None
        task = _Task(learner, sets[start : start + BATCH], n_trees, seed, surroundings)
        key = code[name].key and f"{code[name].key} {checksums.of(release)} {task[1:]}"
        folds = len(release) * len(task.metric_sets)
        interpreted = 0.003 * folds * code[name].foreign
        jobs.append(
            Job(_work, task, (release,), key, len(task.metric_sets), folds, interpreted, name, code[name])
        )
        models += [(release, name, "+".join(names)) for names in task.metric_sets]
    scheduler = scheduler_address(scheduler)
    done = run_jobs(jobs, "Leave-one-out", "model", n_jobs=n_jobs, cache=cache, scheduler=scheduler)
    rows, runs = [], []
    for (release, name, metrics), (scores, separable) in zip(models, chain.from_iterable(done), strict=True):
        rows.append(
            {
                "technique": name if len(sets) == 1 else f"{name}: {metrics}",
                "seed": seed,
                "configuration": "leave-one-out",
            }
            | {"test_release": release.name, "test_project": release.project}
            | {"learner": name, "metrics": metrics, "separable": separable}
        )
        runs.append(Run(Scored(release.defects, scores, release.size), release.ids, release.date))
    skipped = skipped_table([{"test_release": name, "reason": FROM_THE_FUTURE} for name in left_out])
    return Predictions(pd.DataFrame(rows), runs, np.arange(len(runs)), skipped)


def _work(task: _Task, release: Release) -> list[tuple[np.ndarray, int]]:
    models = []
    for names in task.metric_sets:
        X, separable = release.with_metrics(names).frame(), 0
        if task.learner == "logistic":
            scores, folds = loo_logistic_folds(X, release.y)
            separable = int(folds.sum())
        elif task.learner == "forest":
            scores = loo_forest(X, release.y, task.n_trees, task.seed)
        else:
            with task.surroundings.applied() if task.surroundings else nullcontext():
                scores = loo_scores(task.learner, X, release.y)
        models.append((scores, separable))
    return models

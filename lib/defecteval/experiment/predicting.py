"""Run techniques over splits."""

import functools
import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
import sklearn

from defecteval import limits
from defecteval.data.predictions import Predictions, Run, require_room
from defecteval.errors import InputError
from defecteval.experiment import measuring
from defecteval.experiment.fingerprint import fingerprint
from defecteval.experiment.jobs import Job, run_jobs, scheduler_address
from defecteval.experiment.plan import Plan
from defecteval.experiment.worker import Answer, Surroundings, Task, work
from defecteval.interface import BaseTechnique
from defecteval.learners.checks import refuse_non_finite
from defecteval.metrics import Scored, lookup
from defecteval.metrics.inputs import require_one_of
from defecteval.metrics.scored import KINDS
from defecteval.splits import Split, Splits
from defecteval.splits.core import skipped_table
from defecteval.techniques.learner import as_technique
from defecteval.techniques.parts import parts, seeded
from defecteval.techniques.treated import Technique
from defecteval.techniques.unsupervised import Zhang16


def predict(
    splits: Splits,
    techniques: Mapping[str, Any],
    *,
    seed: int = 0,
    seeds: int | Sequence[int] = 1,
    on_training: bool = True,
    n_jobs: int = -1,
    cache: bool = True,
    scheduler: str | None = None,
) -> Predictions:
    """Fit each technique once per distinct training set, and score the test releases.

    Parameters
    ----------
    splits : Splits
        From `defecteval.splits`.
    techniques : dict
        A dictionary from names to techniques or scikit-learn estimators.
    seed : int, default=0
        Settles every draw. Each `random_state` left at None gets a number of its own from it, the first the seed
        itself.
    seeds : int or list of int, default=1
        Run each technique with so many seeds, counting up from `seed`; or with each of a list.
    on_training : bool, default=True
        Also score the training rows, as `er_nearest`, `er_balanced` and `standardised_accuracy` need.
    n_jobs : int, default=-1
        How many cores to use; by default all.
    cache : bool, default=True
        Whether to reuse and keep finished work.
    scheduler : str, optional
        The address of a Dask scheduler to run on.

    Returns
    -------
    Predictions
        The predictions, for `measure`. Their `scores()` is a table with a row per scored module.
    """
    splits, chosen = _checked(splits, techniques), _seeds(seed, seeds)
    plan = Plan(splits)
    for release in plan.releases.values():
        refuse_non_finite(release.X, release.metrics, allow_missing=True, where=release.name)
    n_scores = sum(plan.n_rows(fit.tests) + on_training * plan.n_rows(fit.train) for fit in plan.fits)
    limits.enforce(
        "SCORES", n_scores * len(techniques) * len(chosen), "The number of scores (run fewer at once)"
    )
    if any(isinstance(part, Zhang16) for part in parts(list(techniques.values()))):
        largest = max(
            plan.n_rows((part,)) for fit in plan.fits for part in fit.tests + fit.train * on_training
        )
        Zhang16.require_room(largest)

    jobs = {
        (name, each): list(_jobs(plan, name, _technique(technique), on_training, each))
        for name, technique in techniques.items()
        for each in chosen
    }
    where: dict[str, Any] = {"n_jobs": n_jobs, "cache": cache, "scheduler": scheduler_address(scheduler)}
    done = iter(run_jobs(list(chain(*jobs.values())), "Predicting", "test", **where))
    truth = functools.cache(plan.truth)  # the techniques share one copy
    runs = {key: list(_runs(plan, truth, chain(*islice(done, len(own))))) for key, own in jobs.items()}
    return _gathered(plan, runs, splits)


def evaluate(
    splits: Splits,
    techniques: Mapping[str, Any],
    *,
    measures: Sequence[str] = measuring.USUAL,
    threshold: float | None = None,
    seed: int = 0,
    seeds: int | Sequence[int] = 1,
    keep_scores: bool = False,
    n_jobs: int = -1,
    cache: bool = True,
    scheduler: str | None = None,
) -> Any:
    """Fit each technique, score the test releases and measure the scores: `measure` after `predict`.

    Parameters
    ----------
    splits : Splits
        From `defecteval.splits`.
    techniques : dict
        A dictionary from names to techniques or scikit-learn estimators.
    measures : list of str, optional
        Names from `defecteval.metrics.measure_table()`. By default F-score, AUC, MCC and G-measure.
    threshold : float, optional
        A module is flagged when its probability or count is above this. By default it is the technique's own: 0.5, or
        what it tuned. A ranking always keeps its own.
    keep_scores : bool, default=False
        Whether to return each module's score too.
    seed, seeds, n_jobs, cache, scheduler
        As for `predict`.

    Returns
    -------
    DataFrame
        The table of `measure`, with a row per technique, seed, split and test release. With `keep_scores` it returns
        `(results, scores)`, where the second has a row per module.

    Examples
    --------
    >>> import defecteval as de
    >>> splits = de.splits.next_version(de.simulate(n_projects=2, n_releases=2))
    >>> de.evaluate(splits, {"Size": de.technique("ManualDown")}, measures=["auc"]).test_release.tolist()
    ['simulated-A-2', 'simulated-B-2']
    """
    splits = _checked(splits, techniques)
    names = measuring.measure_names(measures)
    # All that can be refused is refused before the work, not after it.
    for release in dict.fromkeys(release for split in splits for release in split.test):
        measuring.require_sizes(names, release.size, release.name)
    for technique in techniques.values():
        Scored([], [], kind=as_technique(technique).kind).cut_at(threshold)
    if keep_scores:
        plan = Plan(splits)
        require_room(
            sum(plan.n_rows(fit.tests) for fit in plan.fits) * len(techniques) * len(_seeds(seed, seeds))
        )
    on_training = any("training" in lookup(name).needs for name in names)
    where: dict[str, Any] = {"n_jobs": n_jobs, "cache": cache, "scheduler": scheduler}
    predictions = predict(splits, techniques, seed=seed, seeds=seeds, on_training=on_training, **where).at(
        threshold
    )
    results = measuring.measure(predictions, names, n_jobs=n_jobs, cache=cache)
    return (results, predictions.scores()) if keep_scores else results


def _seeds(seed: int, seeds: int | Sequence[int]) -> list[int]:
    chosen = range(seed, seed + seeds) if isinstance(seeds, int | np.integer) else seeds
    if not len(chosen) or not all(
        isinstance(each, int | np.integer) and 0 <= each < 2**31 for each in chosen
    ):
        raise InputError(
            f"seeds must be a count or a list, and each seed a whole number from 0; got {seed}, {seeds}."
        )
    return list(dict.fromkeys(map(int, chosen)))


def _checked(splits: Splits | list[Split], techniques: Mapping[str, Any]) -> Splits:
    if isinstance(splits, list) and all(isinstance(split, Split) for split in splits):
        splits = Splits(splits)
    if not isinstance(splits, Splits):
        raise InputError(f"splits must come from defecteval.splits, got {type(splits).__name__}.")
    if not isinstance(techniques, Mapping) or not techniques:
        raise InputError("techniques must map names to techniques, as in {'Tree': C45Classifier()}.")
    if not len(splits):
        reasons = "; ".join(splits.skipped.reason.unique())
        raise InputError(f"There are no splits to evaluate. {reasons.capitalize()}")
    return splits


def _technique(given: Any) -> BaseTechnique:
    require_one_of("A technique's kind", as_technique(given).kind, KINDS)
    return given if isinstance(given, BaseTechnique) else Technique(None, given)


def _jobs(plan: Plan, name: str, technique: BaseTechnique, on_training: bool, seed: int) -> Iterator[Job]:
    code = fingerprint(technique := seeded(technique, seed))
    surroundings = Surroundings(seed, sklearn.get_config()) if code.foreign else None
    for fits in plan.batches():
        checksums = tuple(dict.fromkeys(part.checksum for fit in fits for part in (*fit.train, *fit.tests)))
        n_tests = sum(len(fit.tests) for fit in fits)
        rows = sum(plan.n_rows(fit.train) * len(fit.tests) for fit in fits)
        work_key = hashlib.sha256(repr((fits, on_training, surroundings)).encode()).hexdigest()
        yield Job(
            work,
            Task(name, technique, fits, on_training, checksums, surroundings),
            tuple(plan.releases[checksum] for checksum in checksums),
            key=code.key and code.key + work_key,
            units=n_tests,
            cost=rows,
            interpreted=n_tests * 1e-3 + rows * 1e-6 if code.foreign else n_tests * 3e-4,
            name=name,
            code=code,
        )


def _runs(
    plan: Plan, truth: Callable[..., Any], answers: Iterable[list[Answer | str]]
) -> Iterator[Run | str]:
    """The answers, joined to the labels that the technique never saw."""
    for fit, of_fit in zip(plan.fits, answers, strict=True):
        training = None
        if isinstance(last := of_fit[-1], Answer) and len(of_fit) > len(fit.tests):
            defects, sizes = truth(fit.train)
            training = Scored(defects, last.score, sizes, kind=last.kind, order=last.risk)
        for part, answer in zip(fit.tests, of_fit, strict=False):
            if isinstance(answer, str):
                yield answer
                continue
            release = plan.releases[part.checksum]
            defects, sizes = part.pick(release.defects), part.pick(release.size)
            scored = Scored(
                defects, answer.score, sizes, answer.threshold, answer.kind, training, answer.risk
            )
            yield Run(scored, part.pick(release.ids), release.date, answer.chosen)


def _gathered(plan: Plan, runs: Mapping[tuple[str, int], list[Run | str]], splits: Splits) -> Predictions:
    every = [run for own in runs.values() for run in own]
    table = pd.concat(dict.fromkeys(runs, plan.evaluations), names=["technique", "seed", None])
    table = table.reset_index(["technique", "seed"])
    position = np.concatenate([plan.couple + number * len(own) for number, own in enumerate(runs.values())])
    ran = np.array([isinstance(run, Run) for run in every])
    failed = table[~ran[position]].assign(reason=[every[at] for at in position[~ran[position]]])
    return Predictions(
        table[ran[position]].reset_index(drop=True),
        [run for run in every if isinstance(run, Run)],
        (ran.cumsum() - 1)[position[ran[position]]],
        skipped_table([*splits.skips, *failed.to_dict("records")]),
    )

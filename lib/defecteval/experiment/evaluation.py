"""Run techniques over splits, and return one tidy table."""

import base64
import hashlib
import json
import lzma
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from defecteval.errors import InputError, UndefinedMeasureWarning
from defecteval.experiment.fingerprint import fingerprint
from defecteval.experiment.jobs import Job, run_jobs
from defecteval.experiment.plan import Plan, make_plan
from defecteval.experiment.technique import OWN_LEARNERS, Technique
from defecteval.experiment.worker import Outcome, Task, work
from defecteval.learners.checks import refuse_non_finite
from defecteval.metrics import Confusion, lookup
from defecteval.splits import Splits
from defecteval.splits.core import skipped_table

COUNTS = Confusion._fields
_USES = (
    "data/release.py",
    "treatments",
    "learners",
    "metrics",
    "experiment/plan.py",
    "experiment/technique.py",
    "experiment/worker.py",
)


def evaluate(
    splits: Splits,
    techniques: Mapping[str, Any],
    *,
    measures: Sequence[str] = ("f1", "auc", "mcc", "g"),
    threshold: float = 0.5,
    seed: int = 0,
    keep_scores: bool = False,
    n_jobs: int = -1,
    cache: bool = True,
    scheduler: str | None = None,
) -> Any:
    """A DataFrame with one row per technique, split and test release: labels, tp, fn, tn, fp, `measures`.

    Each value of `techniques` is a Technique, a scikit-learn estimator or a baseline. A module is flagged
    when its score is above `threshold`. `seed` fills every `random_state` left at None.
    `skipped(results)` lists the evaluations that were left out. With `keep_scores`, returns
    `(results, scores)`: the second has a row per module, and `audit` reads it.
    `scheduler` is the address of a Dask scheduler to run on.
    """
    if not isinstance(splits, Splits):
        raise InputError(f"splits must come from defecteval.splits, got {type(splits).__name__}.")
    if not isinstance(techniques, Mapping) or not techniques:
        raise InputError("techniques must map names to techniques, as in {'Tree': C45Classifier()}.")
    if not len(splits):
        raise InputError(
            f"There are no splits to evaluate. {'; '.join(splits.skipped.reason.unique()).capitalize()}"
        )
    names = tuple(dict.fromkeys([measures] if isinstance(measures, str) else measures))
    plan = make_plan(splits)
    _check(plan, names)
    ready = {
        name: (each if isinstance(each, Technique) else Technique(None, each)).seeded(seed)
        for name, each in techniques.items()
    }
    jobs = [
        job
        for name, each in ready.items()
        for job in _jobs(plan, Task(name, each, [], names, threshold, keep_scores))
    ]
    done = run_jobs(jobs, "Evaluating", "test", n_jobs=n_jobs, cache=cache, scheduler=scheduler)
    outcomes: dict[str, list[Outcome]] = {name: [] for name in ready}
    for job, batch in zip(jobs, done, strict=True):
        outcomes[job.task.name] += batch
    results = _tidy(plan, outcomes, names, splits.skips)
    return (results, _scores(plan, outcomes, ready)) if keep_scores else results


def skipped(results: pd.DataFrame) -> pd.DataFrame:
    """What `evaluate` left out of `results`, with the reasons. An empty `technique` means all of them."""
    if "skipped" not in results.attrs:
        raise InputError("This table does not come straight from evaluate(), so it has no list of skips.")
    return pd.DataFrame(
        **json.loads(lzma.decompress(base64.b64decode(results.attrs["skipped"])))
    ).convert_dtypes()


def _check(plan: Plan, measures: Sequence[str]) -> None:
    effort_aware = [name for name in measures if "sizes" in lookup(name).needs]
    for release in plan.releases.values():
        refuse_non_finite(release.X, release.metrics, allow_missing=True, where=release.name)
        if effort_aware and (release.size is None or np.isnan(release.size).any()):
            raise InputError(
                f"{effort_aware[0]} needs the size of every module of {release.name}. "
                "Name a complete column with size= (--size)."
            )


def _jobs(plan: Plan, task: Task) -> list[Job]:
    code = fingerprint(task.technique, *_USES)
    light = task.technique.is_baseline or isinstance(task.technique.learner, OWN_LEARNERS)
    jobs = []
    for fits in plan.batches():
        checksums = dict.fromkeys(part.checksum for fit in fits for part in (*fit.train, *fit.tests))
        n_tests = sum(len(fit.tests) for fit in fits)
        asked = hashlib.sha256(
            repr((fits, task.measures, task.threshold, task.keep_scores)).encode()
        ).hexdigest()
        jobs.append(
            Job(
                work,
                task._replace(fits=fits),
                tuple(plan.releases[checksum] for checksum in checksums),
                key=code and code + asked,
                units=n_tests,
                cost=sum(map(plan.work, fits)),
                interpreted=n_tests * (4e-5 * (2 + len(task.measures)) if light else 0.02),
            )
        )
    return jobs


def _tidy(
    plan: Plan, outcomes: Mapping[str, list[Outcome]], measures: Sequence[str], skips: list[Mapping[str, Any]]
) -> pd.DataFrame:
    labels, columns = pd.DataFrame(plan.rows), [*COUNTS, *measures]
    labels = labels[[*labels.columns.drop(["test_release", "test_project"]), "test_release", "test_project"]]
    if "repeated" in labels:
        labels["repeated"] = labels.repeated.eq(True)
    tables, skips = [], list(skips)
    for name, of_couple in outcomes.items():
        values = np.array([outcome.values or [np.nan] * len(columns) for outcome in of_couple])[
            plan.couple_of_row
        ]
        failed = np.isnan(values[:, 0])
        for row in np.flatnonzero(failed):
            skips.append(
                {"technique": name, **plan.rows[row], "reason": of_couple[plan.couple_of_row[row]].reason}
            )
        table = pd.concat([labels, pd.DataFrame(values, columns=columns)], axis=1)[~failed]
        table.insert(0, "technique", name)
        tables.append(table)
    results = pd.concat(tables, ignore_index=True).astype(dict.fromkeys(COUNTS, np.int64))
    if undefined := [f"{name} ({count:,})" for name in measures if (count := results[name].isna().sum())]:
        warnings.warn(
            f"Undefined, and so NaN, in some evaluations: {', '.join(undefined)}.",
            UndefinedMeasureWarning,
            stacklevel=3,
        )
    # As short text, the list costs nothing when pandas copies attrs, and it survives Parquet.
    listed = skipped_table(skips).drop(columns=["split_date", "repeated", "test_project"], errors="ignore")
    results.attrs["skipped"] = base64.b64encode(
        lzma.compress(listed.to_json(orient="split", index=False).encode(), preset=1)
    ).decode()
    return results


def _scores(
    plan: Plan, outcomes: Mapping[str, list[Outcome]], techniques: Mapping[str, Technique]
) -> pd.DataFrame:
    """A row per technique, distinct training set (`fold`) and tested module."""
    couples = [(number, part) for number, fit in enumerate(plan.fits, 1) for part in fit.tests]
    tables = []
    for at, (fold, part) in enumerate(couples):
        release = part.cut_from(plan.releases)
        rows = np.arange(len(release)) if part.rows is None else np.frombuffer(part.rows, np.int32)
        named = release.modules is not None and pd.Index(release.modules).is_unique
        shared = {"project": release.project, "release": release.name, "date": release.date, "fold": fold}
        shared |= {"module": release.modules if named else rows.astype(str), "defects": release.defects}
        for name, of_couple in outcomes.items():
            if (score := of_couple[at].scores) is None:
                continue
            columns = {"model": name, **shared, "score": score}
            if release.size is not None:
                risk = score if techniques[name].is_baseline else score / np.maximum(release.size, 1)
                columns |= {"size": release.size, "risk": risk}
            tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()

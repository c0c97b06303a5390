"""From predictions to the tidy table of results. Nothing here fits a model, or imports a learner."""

import hashlib
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from defecteval.data.predictions import Predictions
from defecteval.errors import InputError, UndefinedMeasureWarning
from defecteval.experiment import skips
from defecteval.experiment.fingerprint import library_checksum
from defecteval.experiment.jobs import WORTH_PROCESSES, Job, run_jobs
from defecteval.metrics import Confusion, Scored, lookup
from defecteval.metrics.inputs import quietly
from defecteval.stats.one_release import Runs

USUAL = ("f1", "auc", "mcc", "g")
BATCH_SCORES = 200_000
# Scores per run from which numpy, which lets other threads work, takes most of the time.
WORTH_THREADS = 5_000


def measure(
    predictions: Predictions | pd.DataFrame,
    measures: Sequence[str] = USUAL,
    *,
    threshold: float | None = None,
    n_jobs: int = -1,
    cache: bool = True,
) -> pd.DataFrame:
    """Judge predictions. No model is fitted again.

    Parameters
    ----------
    predictions : Predictions or DataFrame
        From `predict`, `leave_one_out` or `read_scores`; or their table of `scores()`.
    measures : list of str, optional
        Names from `defecteval.metrics.measure_table()`.
    threshold : float, optional
        A module is flagged when its probability or count is above this. By default it is the technique's own: 0.5, or
        what it tuned. Margins are cut at its log-odds, and a ranking always keeps its own.
    n_jobs, cache
        As for `predict`.

    Returns
    -------
    DataFrame
        A row per technique, seed, split and test release, with the split's labels, the size of the training set, what
        the technique chose if it tunes itself, tp, fn, tn, fp and the measures. `skipped(results)` lists what is left
        out.
    """
    if isinstance(predictions, pd.DataFrame):
        from defecteval.reading import read_predictions

        predictions = read_predictions(predictions)
    if not isinstance(predictions, Predictions):
        raise InputError(f"predictions must come from defecteval.predict, got {type(predictions).__name__}.")
    names, runs = measure_names(measures), predictions.at(threshold).runs
    for name, run in zip(predictions.table().test_release, runs, strict=True):
        require_sizes(names, run.scored.size, name)
    on_training = [name for name in names if "training" in lookup(name).needs]
    if on_training and runs and all(run.scored.training is None for run in runs):
        raise InputError(
            f"{on_training[0]} needs scores for the training rows: predict with on_training=True."
        )

    jobs = list(_jobs([run.scored for run in runs], names, library_checksum() if cache else None))
    large = sum(job.cost for job in jobs) > WORTH_THREADS * max(len(runs), 20)
    n_jobs = n_jobs if large or sum(job.interpreted for job in jobs) > WORTH_PROCESSES else 1
    done = run_jobs(jobs, "Measuring", "run", n_jobs=n_jobs, cache=cache, scheduler=None)
    values = pd.DataFrame(
        [row for batch in done for row in batch], columns=[*Confusion._fields, *names], dtype=float
    )
    values = values.astype(dict.fromkeys(Confusion._fields, np.int64))
    if any(run.chosen for run in runs):
        values.insert(0, "chosen", [", ".join(f"{k}={v}" for k, v in run.chosen.items()) for run in runs])
    results = predictions.evaluations.join(values.take(predictions.run_of).reset_index(drop=True))
    if undefined := [f"{name} ({count:,})" for name in names if (count := results[name].isna().sum())]:
        message = f"Undefined, and so NaN, in some evaluations: {', '.join(undefined)}."
        warnings.warn(message, UndefinedMeasureWarning, stacklevel=2)
    results.attrs["runs"] = Runs(results, runs, predictions.run_of)
    return skips.attached(results, predictions.skipped)


def measure_names(measures: str | Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([measures] if isinstance(measures, str) else measures))


def require_sizes(measures: Sequence[str], size: np.ndarray | None, release: str) -> None:
    effort_aware = [name for name in measures if "sizes" in lookup(name).needs]
    if effort_aware and (size is None or np.isnan(size).any()):
        raise InputError(
            f"{effort_aware[0]} needs the size of every module of {release or 'the data'}. "
            "Name a complete column with size= (--size)."
        )


def _jobs(runs: list[Scored], names: tuple[str, ...], code: str | None) -> Iterator[Job]:
    sizes = np.array([len(run) for run in runs], np.int64)
    for _, positions in pd.Series(sizes).groupby(sizes.cumsum() // BATCH_SCORES).indices.items():
        batch = [runs[at] for at in positions]
        key = (
            code and hashlib.sha256(repr((code, names, [run.checksum for run in batch])).encode()).hexdigest()
        )
        seconds = len(batch) * 4e-5 * (1 + len(names))
        yield Job(_measured, (batch, names), (), key, len(batch), sizes[positions].sum(), seconds)


def _measured(task: tuple[list[Scored], tuple[str, ...]]) -> list[tuple[float, ...]]:
    measures = [lookup(name) for name in task[1]]
    with quietly():
        # Copies, so that the curves which the measures share do not stay in memory.
        return [(*run.matrix, *(each.of(run) for each in measures)) for run in map(replace, task[0])]

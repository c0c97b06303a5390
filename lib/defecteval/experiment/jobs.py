"""Run jobs through joblib, on this machine's cores or on a Dask cluster, and cache each as it ends."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import joblib
from threadpoolctl import threadpool_limits

from defecteval.data import Release
from defecteval.errors import DefectevalError
from defecteval.experiment.cache import Cache
from defecteval.terminal import progress

WORTH_PROCESSES = 5.0  # estimated seconds of interpreter-bound work that repay starting workers


class Job(NamedTuple):
    """Stands for `function(task, *releases)`; a cluster is sent each release once."""

    function: Callable[..., Any]
    task: Any
    releases: tuple[Release, ...]
    key: str | None  # None: never cached
    units: int  # its share of the progress bar
    cost: float  # only for ordering: the longest jobs start first
    interpreted: float = 0.0  # rough seconds during which it holds the interpreter's lock


def run_jobs(
    jobs: Sequence[Job], description: str, unit: str, *, n_jobs: int, cache: bool, scheduler: str | None
) -> list[Any]:
    """Each job's result, in the order of `jobs`."""
    store = Cache()
    results = [store.load(job.key) if cache and job.key else None for job in jobs]
    pending = sorted(
        (at for at, result in enumerate(results) if result is None), key=lambda at: -jobs[at].cost
    )
    if not pending:
        return results
    calls = (
        joblib.delayed(_numbered)(at, jobs[at].function, jobs[at].task, *jobs[at].releases) for at in pending
    )
    # The kernels release the lock, so threads, which start at no cost, do for all but many small fits.
    prefer = "processes" if sum(jobs[at].interpreted for at in pending) > WORTH_PROCESSES else "threads"
    with (
        _cluster(scheduler or os.environ.get("DEFECTEVAL_SCHEDULER"), [jobs[at] for at in pending]),
        threadpool_limits(1),
        progress(sum(jobs[at].units for at in pending), description, unit) as bar,
    ):
        parallel = joblib.Parallel(n_jobs, prefer=prefer, return_as="generator_unordered", batch_size=1)
        for at, result in parallel(calls):
            results[at] = result
            if cache and (key := jobs[at].key):
                store.store(key, result)
            bar.update(jobs[at].units)
    return results


def _numbered(number: int, function: Callable[..., Any], task: Any, *releases: Release) -> tuple[int, Any]:
    return number, function(task, *releases)


@contextmanager
def _cluster(scheduler: str | None, jobs: Sequence[Job]) -> Iterator[None]:
    if not scheduler:
        yield
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise DefectevalError(
            "A scheduler needs Dask. In the checkout, run: pip install '.[cluster]'"
        ) from error
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError) as error:
        raise DefectevalError(
            f"No Dask scheduler answers at {scheduler}. Check the address, or leave it out."
        ) from error
    releases = list(dict.fromkeys(release for job in jobs for release in job.releases))
    with client, joblib.parallel_config(backend="dask", client=client, scatter=releases):
        yield

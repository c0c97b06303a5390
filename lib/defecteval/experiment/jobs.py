"""Run jobs on this machine's cores or on a Dask cluster, and cache each as it ends."""

import os
import pickle
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, NamedTuple

from defecteval.data import Release
from defecteval.errors import DefectevalError, few, needs_extra
from defecteval.experiment.cache import Cache
from defecteval.experiment.fingerprint import Fingerprint, environment
from defecteval.terminal import notice, progress

WORTH_PROCESSES = 5.0  # estimated seconds of interpreter-bound work that repay starting workers
FIRST_LOOK, LONG_RUN = 60.0, 3600.0  # seconds: when the rest of a run is estimated, and what is worth saying
_GLOBAL_RANDOMNESS = threading.Lock()  # among the threads of a Dask worker


class Job(NamedTuple):
    """Stands for `function(task, *releases)`; a cluster is sent each release once."""

    function: Callable[..., Any]
    task: Any
    releases: tuple[Release, ...]
    key: str | None  # None: never cached
    units: int  # its share of the progress bar
    cost: float  # only for ordering: the longest jobs start first
    interpreted: float = 0.0  # rough seconds during which it holds the interpreter's lock
    name: str = "Measuring"
    code: Fingerprint = Fingerprint(None, True)

    def run(self) -> Any:
        return self.function(self.task, *self.releases)


Jobs = Mapping[int, Job]
Done = Iterator[tuple[int, Any]]


def run_jobs(
    jobs: Sequence[Job], description: str, unit: str, *, n_jobs: int, cache: bool, scheduler: str | None
) -> list[Any]:
    """Each job's result, in the order of `jobs`."""
    # Jobs with one key are one job, as are those of a technique that draws nothing, under several seeds.
    first: dict[object, int] = {}
    same_as = [first.setdefault(job.key or at, at) for at, job in enumerate(jobs)]
    store = Cache()
    results = {at: store.load(key) if cache and (key := jobs[at].key) else None for at in first.values()}
    pending = sorted((at for at, result in results.items() if result is None), key=lambda at: -jobs[at].cost)
    if waiting := {at: jobs[at] for at in pending}:
        total, done = sum(job.cost for job in waiting.values()), 0.0
        started, has_looked = time.monotonic(), False
        with progress(sum(job.units for job in waiting.values()), description, unit) as bar:
            for at, result in _on_cluster(waiting, scheduler) if scheduler else _on_cores(waiting, n_jobs):
                results[at] = result
                if cache and (key := jobs[at].key):
                    store.store(key, result)
                bar.update(jobs[at].units)
                done += jobs[at].cost
                if not has_looked and done and (spent := time.monotonic() - started) > FIRST_LOOK:
                    has_looked = True
                    _foretell(spent * (total - done) / done)
    return [results[at] for at in same_as]


def _foretell(seconds: float) -> None:
    if seconds > LONG_RUN:
        notice(
            f"At this pace the run needs about {seconds / 3600:.1f} more hours. Finished work is cached, so it can be "
            "stopped and resumed. Longer buckets, fewer windows or a scheduler shorten it."
        )


def scheduler_address(given: str | None) -> str | None:
    return given or os.environ.get("DEFECTEVAL_SCHEDULER")


def _numbered(number: int, job: Job) -> tuple[int, Any]:
    return number, job.run()


def _on_cores(jobs: Jobs, n_jobs: int) -> Done:
    if n_jobs == 1 and not any(job.releases for job in jobs.values()):  # measuring need not wait for joblib
        yield from (_numbered(at, job) for at, job in jobs.items())
        return
    from threadpoolctl import threadpool_limits

    own = {at: job for at, job in jobs.items() if not job.code.foreign}
    cores = int(os.environ.get("DEFECTEVAL_CORES", -1)) if n_jobs == -1 else n_jobs
    with threadpool_limits(1):  # sums must not depend on how many cores there are
        # The kernels release the lock, so threads, which start at no cost, do for all but many small fits.
        is_interpreted = _seconds(own) > WORTH_PROCESSES
        yield from _in_processes(own, cores) if is_interpreted else _in_threads(own, cores)
        yield from _foreign({at: job for at, job in jobs.items() if at not in own}, cores)


def _seconds(jobs: Jobs) -> float:
    return sum(job.interpreted for job in jobs.values())


def _in_threads(jobs: Jobs, n_jobs: int) -> Done:
    from joblib import Parallel, delayed
    from threadpoolctl import ThreadpoolController

    openmp = ThreadpoolController().select(user_api="openmp")

    def in_thread(number: int, job: Job) -> tuple[int, Any]:
        with openmp.limit(limits=1):  # this limit is each thread's own
            return _numbered(number, job)

    parallel = Parallel(n_jobs, backend="threading", return_as="generator_unordered", batch_size=1)
    yield from parallel(delayed(in_thread)(at, job) for at, job in jobs.items())


def _in_processes(jobs: Jobs, n_jobs: int) -> Done:
    from joblib import Parallel, delayed, parallel_config
    from joblib.externals.loky.process_executor import BrokenProcessPool

    with parallel_config("loky", inner_max_num_threads=1):
        parallel = Parallel(n_jobs, return_as="generator_unordered", batch_size=1)
    try:
        yield from parallel(delayed(_numbered)(at, job) for at, job in jobs.items())
    except BrokenProcessPool as error:
        codes = re.search(r"exit codes of the workers are \{(.*?)\}", str(error))
        raise _crash(jobs.values(), codes[1] if codes else str(error).partition("\n")[0]) from error


def _crash(jobs: Iterable[Job], cause: str) -> DefectevalError:
    return DefectevalError(
        f"A worker process died ({cause}) while it ran {few(dict.fromkeys(job.name for job in jobs))}. Compiled code "
        "may have crashed, or memory run out. Try again with n_jobs=1; finished work is cached."
    )


def _foreign(jobs: Jobs, n_jobs: int) -> Done:
    """Other people's code may draw from global generators, or never end. So it runs in this thread, where Stop
    reaches it, or in processes; never in a thread beside others."""
    from joblib import effective_n_jobs
    from joblib.externals import loky

    may_share, started = effective_n_jobs(n_jobs) > 1, False
    try:
        for name in dict.fromkeys(job.name for job in jobs.values()):
            waiting = {at: job for at, job in jobs.items() if job.name == name}
            left = _seconds(jobs)
            can_share = may_share and _can_be_sent(next(iter(waiting.values())).task)
            while waiting and not (can_share and len(waiting) > 1 and left > WORTH_PROCESSES):
                (at, shortest), start = waiting.popitem(), time.perf_counter()
                yield _numbered(at, shortest)
                left = (time.perf_counter() - start) * len(waiting)
            if waiting:
                started = True
                yield from _in_processes(waiting, n_jobs)
    finally:
        if started and not all(job.code.released for job in jobs.values()):
            # Workers that stayed would keep the user's modules as they were, however often the user reloads them.
            loky.get_reusable_executor(reuse=True).shutdown(kill_workers=True)


def _can_be_sent(task: Any) -> bool:
    from joblib.externals.loky.backend.reduction import dumps

    try:
        return bool(dumps(task))
    except (pickle.PicklingError, TypeError, AttributeError):
        return False


def _on_worker(number: int, job: Job, expected: dict[str, str], *releases: Release) -> tuple[int, Any]:
    """The result is cached under the client's versions, so it must come from those."""
    found = environment(job.code.packages)
    if odd := [
        f"{name} {found.get(name)}, not {own}" for name, own in expected.items() if found.get(name) != own
    ]:
        raise DefectevalError(
            f"A Dask worker has {'; '.join(odd)}. Install this machine's versions on every worker."
        )
    with _GLOBAL_RANDOMNESS if job.code.foreign else nullcontext():
        return _numbered(number, job._replace(releases=releases))


def _on_cluster(jobs: Jobs, address: str) -> Done:
    with needs_extra("cluster"):
        from distributed import Client, KilledWorker, as_completed
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DefectevalError(
            f"No Dask scheduler answers at {address}. Check the address, or leave it out."
        ) from error
    with client:
        # Scattered data dies with its worker. The scheduler keeps a task, and runs it again on another.
        releases = dict.fromkeys(release for job in jobs.values() for release in job.releases)
        sent = {each: client.submit(pickle.loads, pickle.dumps(each), pure=False) for each in releases}
        futures = {}
        for at, job in jobs.items():
            task = partial(_on_worker, at, job._replace(releases=()), environment(job.code.packages))
            futures[client.submit(task, *map(sent.get, job.releases), pure=False)] = job
        for future in as_completed(futures, loop=client.loop):
            try:
                yield future.result()
            except KilledWorker as error:
                raise _crash([futures[future]], "as did each that tried again") from error

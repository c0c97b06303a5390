"""A real Dask scheduler with two worker processes, on loopback."""

import os
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
from helpers import cli, write_notebook

import defecteval as de
from defecteval import files
from defecteval.experiment import plan

distributed = pytest.importorskip("distributed")

pytestmark = pytest.mark.xdist_group("cluster")


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster


def tasks_run(cluster):
    return sum(
        prefix.state_counts["processing"]
        for name, prefix in cluster.scheduler.task_prefixes.items()
        if "on_worker" in name
    )


def test_results_equal_a_local_run_and_each_release_is_sent_once(cluster, small, monkeypatch):
    monkeypatch.setattr(plan, "BATCH_ROWS", 1)
    pickled = []
    monkeypatch.setattr(de.Release, "__getstate__", lambda self: pickled.append(self.name) or vars(self))
    splits, techniques = (
        de.splits.time_aware(small),
        {name: de.technique(name) for name in ("Ma12", "NaiveBayes", "Random")},
    )
    remote = de.evaluate(splits, techniques, cache=False, scheduler=cluster.scheduler_address)
    assert tasks_run(cluster) > 10 and sorted(pickled) == sorted(
        {r.name for split in splits for r in split.train + split.test}
    )
    pd.testing.assert_frame_equal(remote, de.evaluate(splits, techniques, cache=False), check_exact=True)

    asked = (small, {"Forest": "forest", "Logistic": "logistic"}, [["loc", "cbo"]])
    there, here = (
        de.leave_one_out(*asked, n_trees=30, cache=False, scheduler=s)
        for s in (cluster.scheduler_address, None)
    )
    assert there.scores().equals(here.scores())


def test_a_worker_killed_midway_changes_nothing(cluster, small, tmp_path, monkeypatch):
    monkeypatch.setattr(plan, "BATCH_ROWS", 1)
    mark, client = tmp_path / "killed", os.getpid()

    class Fatal(de.treatments.Treatment):
        def prepare(self, train):
            if len(train.releases) == 3 and os.getpid() != client and not mark.exists():
                mark.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            time.sleep(0.01)
            return train

    splits, techniques = (
        de.splits.time_aware(small),
        {"tree": de.Technique(Fatal(), de.learners.C45Classifier())},
    )
    remote = de.evaluate(splits, techniques, scheduler=cluster.scheduler_address)
    assert mark.exists()
    pd.testing.assert_frame_equal(remote, de.evaluate(splits, techniques), check_exact=True)


def test_a_worker_that_dies_for_good_takes_no_release_with_it(small, monkeypatch):
    monkeypatch.setattr(plan, "BATCH_ROWS", 1)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=0, **options) as bare, distributed.Client(bare) as client:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", bare.scheduler_address]
        command += ["--no-nanny", "--no-dashboard", "--nthreads", "1", "--host", "127.0.0.1"]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        doomed = workers[0].pid

        class Fatal(de.treatments.Treatment):
            def prepare(self, train):
                if os.getpid() == doomed:
                    os.kill(doomed, signal.SIGKILL)
                return train

        splits = de.splits.time_aware(small)
        techniques = {"tree": de.Technique(Fatal(), de.learners.C45Classifier())}
        try:
            client.wait_for_workers(2)
            remote = de.evaluate(splits, techniques, scheduler=bare.scheduler_address)
            assert workers[0].poll() == -signal.SIGKILL
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    pd.testing.assert_frame_equal(remote, de.evaluate(splits, techniques), check_exact=True)


def test_the_papers_option_reaches_the_notebooks(cluster, tmp_path):
    write_notebook(
        tmp_path,
        "one",
        "",
        "import defecteval as de\nde.evaluate(de.splits.next_version(de.simulate()), {'r': de.learners.Random()})",
    )
    before = tasks_run(cluster)
    cli("paper", "--scheduler", cluster.scheduler_address, cwd=tmp_path)
    assert tasks_run(cluster) > before


def test_a_wrong_address_is_a_clear_error(small):
    with pytest.raises(de.DefectevalError, match="No Dask scheduler answers"):
        de.evaluate(
            de.splits.next_version(small), {"r": de.learners.Random()}, scheduler="nonsense://127.0.0.1:1"
        )


def test_a_worker_with_another_scikit_learn_is_refused_and_nothing_is_cached(cluster, small):
    def claim(version):
        import sklearn

        sklearn.__version__, before = version, sklearn.__version__
        return before

    with distributed.Client(cluster, set_as_default=False) as client:
        real, *_ = client.run(claim, "0.1").values()
        try:
            with pytest.raises(de.DefectevalError, match=f"worker has scikit-learn 0.1, not {real}"):
                de.evaluate(
                    de.splits.next_version(small),
                    {"t": de.technique("C45")},
                    scheduler=cluster.scheduler_address,
                )
        finally:
            client.run(claim, real)
    assert not (files.cache_folder() / "work").exists()


def test_a_run_of_hours_says_so_once(small, monkeypatch, capfd):
    from defecteval.experiment import jobs

    monkeypatch.setattr(jobs, "FIRST_LOOK", 0)
    techniques = {name: de.technique(name) for name in ("Size", "CLA", "ONE")}
    de.predict(de.splits.next_version(small), techniques, cache=False)
    assert "hours" not in capfd.readouterr().err
    monkeypatch.setattr(jobs, "LONG_RUN", 0)
    de.predict(de.splits.next_version(small), techniques, cache=False)
    assert capfd.readouterr().err.count("more hours") == 1

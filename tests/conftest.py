import os
import socket
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import defecteval as de
from defecteval import files
from defecteval.data import Training
from defecteval.data.rows import Rows
from defecteval.run import Run

matplotlib.use("agg")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """An empty cache, no downloads, and no connection beyond this machine."""
    monkeypatch.setenv("DEFECTEVAL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("DEFECTEVAL_OFFLINE", "1")
    monkeypatch.delenv("DEFECTEVAL_SCHEDULER", raising=False)
    resolve = socket.getaddrinfo

    def loopback_only(host, *args, **kwargs):
        assert host in (None, "127.0.0.1", "localhost", "::1"), f"a test tried to reach {host}"
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)


@pytest.fixture(scope="session")
def public():
    """Loads a public corpus from this machine, or skips the test."""

    def load(name):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("DEFECTEVAL_OFFLINE", "1")
            patch.setenv("DEFECTEVAL_CACHE", real_cache)
            try:
                return de.load_corpus(name)
            except de.DataUnavailable:
                pytest.skip(f"the {name} data is not on this machine")

    real_cache = str(files.cache_folder())
    return load


@pytest.fixture(scope="session")
def reference():
    """The folder of results from Weka, R and the paper's authors, which lies beside the data."""
    folder = Path(os.environ.get("DEFECTEVAL_DATA", "absent")).parent / "reference"
    if not (folder / "time_aware_weka.csv").exists():
        pytest.skip("the reference results are not beside DEFECTEVAL_DATA")
    return folder


@pytest.fixture(scope="session")
def small():
    return de.simulate(n_projects=4, n_releases=3, n_modules=80)


@pytest.fixture(scope="module")
def commits():
    return de.simulate_commits(n_commits=1200, years=3)


@pytest.fixture(scope="module")
def r_cases(public, reference):
    releases = {release.name: release for name in ("jureczko", "nasa") for release in public(name)}
    cases = pd.read_csv(reference / "r" / "cases.csv").itertuples()
    return {
        case.dataset: (
            releases[case.dataset].with_metrics(case.metrics.split("+")),
            pd.read_csv(reference / "r" / case.file),
        )
        for case in cases
    }


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.setenv("DEFECTEVAL_RUN", Run("mine", tmp_path, tmp_path, tmp_path).to_variable())
    yield tmp_path / "figures" / "mine"
    plt.close("all")


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    loc = rng.integers(1, 900, 400)
    return pd.DataFrame({"loc": loc, "cbo": rng.integers(0, 30, 400), "bug": rng.poisson(loc / 1200)})


@pytest.fixture(params=range(3))
def sides(request):
    *train, test = de.simulate(n_projects=4, n_releases=2, n_modules=90, seed=request.param).releases[:7]
    return Training.of(train), Rows.of([test])

import os
import socket
from pathlib import Path

import matplotlib
import pytest

import defecteval as de
from defecteval import files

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

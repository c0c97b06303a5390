import os
import subprocess
import sys
import zipfile

import pandas as pd
from helpers import ROOT, cli


def test_a_new_notebook_runs_at_once_and_joins_the_paper(tmp_path):
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "paper.toml").touch()
    cli("new", "my idea", cwd=tmp_path)
    cli("paper", cwd=tmp_path)
    figures = tmp_path / "figures" / "my_idea"
    assert {"Mine", "Turhan09", "Forest", "Size"} < set(pd.read_csv(figures / "ranking_auc.csv").technique)
    assert (figures / "releases_mcc.tex").exists() and (figures / "critical_difference_auc.pdf").exists()
    assert "simulated" in (tmp_path / "figures" / "my_idea" / "finding.txt").read_text()
    assert "already exists" in cli("new", "my_idea", cwd=tmp_path, check=False).stderr


def test_the_wheel_carries_the_paper(tmp_path, monkeypatch):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
        assert not [name for name in wheel.namelist() if "__pycache__" in name or "checkpoint" in name]
    monkeypatch.setenv("PYTHONPATH", os.fspath(tmp_path / "installed"))
    monkeypatch.delenv("DEFECTEVAL_DATA", raising=False)
    home = subprocess.check_output(
        [sys.executable, "-c", "from defecteval import run; print(run.paper_home())"], cwd=tmp_path, text=True
    )
    assert "installed" in home
    cli("paper", "imbalance", "--out", "out", cwd=tmp_path)
    table = "figures/34_imbalance/imbalance.csv"
    assert (tmp_path / "out" / table).read_text() == (ROOT / table).read_text()

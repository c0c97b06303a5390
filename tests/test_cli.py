import json
import os
import re
import subprocess
import sys
import zipfile

import pandas as pd
import pytest
from helpers import ROOT, cli

import defecteval as de


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "defecteval", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "audit" in done.stdout and not re.search(r"\| +(numpy|pandas)\b", done.stderr)


def test_describe():
    found = json.loads(
        cli(
            "describe",
            ROOT / "tests/inputs/unknown-labels.csv",
            "--defective",
            "A",
            "--ignore",
            "wmc",
            "--json",
        ).stdout
    )
    assert [found[name] for name in ("modules", "defective", "metrics", "label", "size")] == [
        6,
        2,
        ["dit", "loc"],
        "bug",
        "loc",
    ]
    assert "32 releases" in cli("describe", "simulated").stdout


def test_evaluate_writes_the_table_of_the_function(tmp_path):
    arguments = [
        "evaluate",
        "simulated",
        "-t",
        "ma12,ONE",
        "-m",
        "popt",
        "--splits",
        "next-version",
        "--keep-scores",
        "s.parquet",
    ]
    cli(*arguments, cwd=tmp_path)
    expected = de.evaluate(
        de.splits.next_version(de.simulate()),
        {name: de.technique(name) for name in ("Ma12", "ONE")},
        measures=["popt"],
    )
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "evaluation.csv"), expected)
    assert de.audit(tmp_path / "s.parquet").summary.popt.Ma12 == pytest.approx(
        expected.popt[expected.technique == "Ma12"].mean()
    )
    assert "--overwrite" in cli(*arguments, cwd=tmp_path, check=False).stderr


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["describe", "absent.csv"], "no file"),
        (["evaluate", "simulated", "-t", "Ma13"], "Ma12"),
        (["evaluate", "jureczko"], "DEFECTEVAL_DATA"),
        (["new", "../up"], "Use letters"),
    ],
)
def test_an_error_is_one_line(arguments, remedy, tmp_path, monkeypatch):
    monkeypatch.delenv("DEFECTEVAL_DATA", raising=False)
    done = cli(*arguments, cwd=tmp_path, check=False)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1) and remedy in done.stderr


def test_a_new_notebook_runs_at_once_and_joins_the_paper(tmp_path):
    (tmp_path / "notebooks" / "studies").mkdir(parents=True)
    cli("new", "my idea", cwd=tmp_path)
    cli("paper", cwd=tmp_path)
    figures = tmp_path / "figures" / "my_idea"
    assert {"Mine", "Turhan09", "Forest", "ManualDown"} < set(
        pd.read_csv(figures / "ranking_auc.csv").technique
    )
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

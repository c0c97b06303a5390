import json

import pandas as pd
import pytest
from helpers import ROOT, cli

import defecteval as de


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


def test_evaluate_prints_the_spread_between_seeds(tmp_path):
    options = ["-t", "Forest", "-m", "auc", "--seeds", "3", "--splits", "next-version"]
    output = cli("evaluate", "simulated", *options, cwd=tmp_path).stdout
    sd = pd.read_csv(tmp_path / "evaluation.csv").groupby("seed").auc.mean().std()
    assert output.split("between the 3 seeds:")[1].split()[2:4] == ["Forest", f"{sd:.3f}"]

import shutil
import subprocess

import matplotlib
import pandas as pd
import pytest
from helpers import ROOT, cli

import defecteval as de
from defecteval.entering.benchmark import MEASURES

# A benchmark whose splits change needs a new name, and not a new checksum here.
CHECKSUMS = {"jureczko": "2376156c", "jira": "e3b0690f", "apache": "66b1ddd7", "commits": "9eee9e9d"}


@pytest.mark.parametrize("name", CHECKSUMS)
def test_a_benchmark_s_splits_never_change(name):
    assert de.benchmark(name).checksum == CHECKSUMS[name]


@pytest.mark.parametrize(
    ("name", "technique"),
    [
        ("jureczko", "Ma12+C45"),
        ("jureczko", "Forest"),
        ("jira", "SizeChurn"),
        ("apache", "NaiveBayes"),
        ("commits", "Logistic"),
    ],
)
def test_a_named_technique_under_another_name_equals_its_stored_results(name, technique, public):
    public(name)
    results = de.benchmark(name).enter({"Mine": de.technique(technique)})
    mine, stored = (results[results.technique == each].reset_index(drop=True) for each in ("Mine", technique))
    pd.testing.assert_frame_equal(mine[[*MEASURES, "tp"]], stored[[*MEASURES, "tp"]], rtol=1e-9)
    assert de.stats.compare(
        results, "auc", technique="Mine", against=technique
    ).difference.item() == pytest.approx(0)


@pytest.mark.parametrize(
    ("name", "record"),
    [("jureczko", "field_jureczko"), ("jira", "field_jira"), ("apache", "80_confirmation/with_churn")],
)
def test_the_stored_results_are_the_paper_s(name, record):
    paper = pd.read_parquet(ROOT / "results" / f"{record}.parquet")
    paper = paper[paper.modules == "all"] if "modules" in paper else paper
    pd.testing.assert_frame_equal(
        *(de.stats.means(each, ["auc", "popt"]) for each in (paper, de.benchmark(name).results)), atol=1e-6
    )


def test_a_taken_name_and_other_splits_are_refused(small):
    with pytest.raises(de.InputError, match="already has Forest"):
        de.benchmark("jira").enter({"Forest": de.technique("Forest")})
    with pytest.raises(de.InputError, match="not made on the splits"):
        de.benchmark("jira").enter(de.predict(de.splits.next_version(small), {"Mine": de.technique("Size")}))


def test_the_command_shows_the_leaders_without_the_data(monkeypatch):
    monkeypatch.delenv("DEFECTEVAL_DATA", raising=False)
    assert "SizeChurn" in cli("benchmark", "jira").stdout


@pytest.fixture
def board(saved):
    results = de.benchmark("jira").results
    mine = results[results.technique == "Nam15+C45"].assign(technique="Mine_1", entered=True)
    with matplotlib.rc_context({"font.family": "serif"}):
        before = dict(matplotlib.rcParams)
        de.leaderboard(pd.concat([mine, results]), "auc", name="first")
        assert dict(matplotlib.rcParams) == before
    return saved


def test_the_leaderboard_shows_the_leaders_the_baselines_and_the_entry(board):
    columns = set(pd.read_csv(board / "first_releases_auc.csv"))
    assert {"Mine_1 *", "Size", "SizeChurn"} < columns and len(columns) <= 9
    assert f"jira {de.benchmark('jira').checksum}" in (board / "first_ranking_auc.tex").read_text()
    assert b"DejaVuSerif" in (board / "first_scott_knott_auc.pdf").read_bytes()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="TeX is not installed")
def test_the_tables_compile_and_fit(board):
    tables = "".join(rf"\input{{{path.name}}}" for path in board.glob("*.tex"))
    preamble = (
        r"\documentclass[twocolumn]{article}\setlength{\textwidth}{505pt}\usepackage{booktabs,graphicx}"
    )
    (board / "main.tex").write_text(rf"{preamble}\begin{{document}}Text.{tables}\end{{document}}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "main"], cwd=board, capture_output=True, text=True)
    assert done.returncode == 0 and "Overfull \\hbox" not in done.stdout, done.stdout

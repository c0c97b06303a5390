"""Figures, tables and pages: right, reproducible, and with users' text kept as text."""

import errno
import io
import re
from html import unescape
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from helpers import release, tied_scores

import defecteval as de
from defecteval import escaping, files
from defecteval.report import tables
from defecteval.run import Run

NAMES = ["<script>", "a_b & 50%", "$x^$", "=1+1", "_hidden"]


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.setenv("DEFECTEVAL_RUN", Run("mine", tmp_path, tmp_path, tmp_path).to_variable())
    yield tmp_path / "figures" / "mine"
    plt.close("all")


def drawn_text(ax):
    """The figure's text as an SVG reader would show it."""
    with plt.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(picture := io.StringIO(), format="svg")
    return unescape(" ".join(re.findall(r"<text[^>]*>([^<]*)</text>", picture.getvalue())))


def test_every_plot_shows_awkward_names_as_they_are(small, saved):
    y, a, _ = tied_scores(3)
    scores = {name: a**power for power, name in enumerate(NAMES, 1)}
    results = de.evaluate(
        de.splits.time_aware(small, "II"), {name: de.learners.Random(seed) for seed, name in enumerate(NAMES)}
    )
    plots = [
        de.plots.roc(y, scores),
        de.plots.rates(y, scores, min_tpr=0.5),
        de.plots.cost(y, scores, miss=3, false_alarm=1),
        de.plots.by_threshold(y, scores, "precision"),
        de.plots.alberg(dict.fromkeys(NAMES, ([0, 1], [0, 1]))),
        de.plots.over_time(results, "auc"),
        de.plots.intervals(de.stats.summary(results, "auc")),
        de.plots.critical_difference(de.stats.friedman(results, "auc")),
        de.plots.scott_knott(results, "auc"),
        de.plots.pareto(results.groupby("technique")[["auc", "f1"]].mean()),
    ]
    for ax in plots:
        text = drawn_text(ax)
        assert all(name in text for name in NAMES), text


def test_roc_markers_sit_at_their_thresholds(saved):
    y, score, _ = tied_scores(5)
    points = [
        tuple(line.get_xydata()[0])
        for line in de.plots.roc(y, score, highlight=False).lines
        if len(line.get_xdata()) == 1
    ]
    thresholds = np.arange(1, 10) / 10
    assert points == [((score[~y] > t).mean(), (score[y] > t).mean()) for t in thresholds] + [
        (1 - t, 1 - t) for t in thresholds
    ]


def test_head_to_head_bars_cover_the_thresholds_at_which_each_model_wins(saved):
    # From 0.7 to 0.9, B finds a defect without a false alarm and A finds none. From 0.2 to 0.3, A is perfect.
    y, scores = [1, 1, 0, 0], {"A": [0.4, 0.3, 0.2, 0.1], "B": [0.9, 0.6, 0.7, 0.1]}
    bars = {
        each.get_label(): [tuple(path.get_extents().intervalx.round(9)) for path in each.get_paths()]
        for each in de.plots.rates(y, scores, head_to_head=True).collections
    }
    assert bars == {"A wins": [(0.2, 0.3)], "B wins": [(0.7, 0.9)]}
    with pytest.raises(de.InputError, match="two models, got 1"):
        de.plots.rates(y, scores["A"], head_to_head=True)


def test_a_figure_is_the_same_bytes_each_time(saved):
    contents = []
    for _ in range(2):
        de.figure(de.plots.roc(*tied_scores(5)[:2]), "roc", "A curve.")
        contents.append([(saved / name).read_bytes() for name in ("roc.pdf", "roc.png")])
    assert contents[0] == contents[1] and b"Date" not in contents[0][0]


def test_tables_keep_names_as_text(saved):
    table = pd.DataFrame(
        {"@sum": [-1.5, 2, np.nan, 4, 5], "note": ["-x", "[a]", "\\input", "-2", "~"]},
        pd.Index(NAMES, name="model"),
    )
    de.table(table, "t", "Line one\n\\end{document}")
    assert (saved / "t.csv").read_text().splitlines() == [
        "model,'@sum,note",
        "<script>,-1.5,'-x",
        "a_b & 50%,2,[a]",
        "$x^$,,\\input",
        "'=1+1,4,-2",
        "_hidden,5,~",
    ]
    assert (saved / "t.tex").read_text().splitlines()[8:11] == [
        r"\textless{}script\textgreater{} & $-$1.500 & -x \\",
        r"a\_b \& 50\% & 2.000 & {[}a] \\",
        r"\$x\textasciicircum{}\$ &  & \textbackslash{}input \\",
    ]
    assert (
        "<script"
        not in tables.to_html(tables.grid(table, 2), "<script>")
        + de.Corpus("<script>", [release("<script>")])._repr_html_()
    )
    assert not re.search("[<$_*]", escaping.markdown(" ".join(NAMES)))
    with pytest.raises(de.InputError, match="file name"):
        de.table(table, "../t", "")


@pytest.mark.parametrize(
    ("shape", "start", "note"),
    [
        ((3, 3), r"\begin{table}", "Fits one column"),
        ((3, 12), r"\begin{table*}", "Needs the width of the page"),
        ((3, 30), r"\resizebox", "scaled"),
        ((80, 3), r"\begin{longtable}", "whole pages"),
    ],
)
def test_latex_fits_a_column_or_says_what_it_needs(shape, start, note, saved):
    de.table(pd.DataFrame(np.ones(shape)), "my_table", "50% of it")
    text = (saved / "my_table.tex").read_text()
    assert (
        start in text and note in text.splitlines()[0] and r"\caption{50\% of it}\label{tab:my_table}" in text
    )


def test_headings_are_words_and_no_p_is_zero(saved):
    de.table(pd.DataFrame({"measure": ["f1"], "mcc_top_20": [0.0], "p_adjusted": [1e-9]}), "t", "")
    text = (saved / "t.tex").read_text()
    assert r"measure & MCC, top 20\% & adjusted p" in text and r"F-score & 0.000 & \textless{} 0.001" in text
    assert (saved / "t.csv").read_text().startswith("measure,mcc_top_20,p_adjusted\nf1,")


@pytest.mark.parametrize(("measure", "best"), [("auc", np.argmax), ("ifa", np.argmin)])
def test_the_leaderboard_has_the_one_average_and_the_best_in_bold(measure, best, small, saved):
    techniques = {name: de.technique(name) for name in ("Logistic", "ManualUp", "ManualDown")}
    results = de.evaluate(de.splits.time_aware(small), techniques, measures=[measure])
    de.leaderboard(results)
    table = pd.read_csv(saved / f"releases_{measure}.csv", index_col=0)
    ranking = pd.read_csv(saved / f"ranking_{measure}.csv", index_col=0)
    means = de.stats.means(results)[measure].to_dict()
    assert table.loc["Mean"].to_dict() == pytest.approx(means) == ranking["mean"].to_dict()
    assert {sum(map(int, counts.split("/"))) for counts in ranking["W/T/L"].dropna()} == {len(table) - 1}
    lines = [
        line for line in (saved / f"releases_{measure}.tex").read_text().splitlines() if "textbf" in line
    ]
    assert all(
        "textbf" in line.split("&")[1 + best(row)] for line, row in zip(lines, table.values, strict=True)
    )
    assert {path.stem for path in saved.glob("*.pdf")} == {
        f"scott_knott_{measure}",
        f"critical_difference_{measure}",
    }


def test_in_a_script_the_leaderboard_prints_text_and_says_what_it_leaves_out(small, saved, capsys):
    techniques = {name: de.technique(name) for name in ("CLA", "ManualDown")}
    de.leaderboard(de.evaluate(de.splits.herbold_method(small), techniques, measures=["auc"])[1:])
    printed = capsys.readouterr().out
    assert (
        "1 test release(s) are left out" in printed
        and "ranking_auc.tex" in printed
        and "text/html" not in printed
    )


def test_a_full_disk_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    files.write(tmp_path / "table.csv", "good")
    write = Path.write_bytes

    def run_out(path, content):
        write(path, content[:2])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", run_out)
    with pytest.raises(de.DefectevalError, match="table.csv: No space left"):
        files.write(tmp_path / "table.csv", "better")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"table.csv": "good"}

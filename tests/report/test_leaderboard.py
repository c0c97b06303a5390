import numpy as np
import pandas as pd
import pytest

import defecteval as de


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

"""From results to the tables and figures with which a paper compares techniques."""

from collections.abc import Sequence

import pandas as pd

from defecteval import plots, stats
from defecteval.errors import InputError
from defecteval.report import page
from defecteval.report.tables import heading


def leaderboard(
    results: pd.DataFrame, measures: str | Sequence[str] | None = None, *, technique: str | None = None
) -> None:
    """Show and save, for each measure, what reviewers ask for. All of it uses the evaluations that every technique has.

    - `releases_<measure>`: a table of test releases by techniques, with the best in bold, and their means.
    - `ranking_<measure>`: each technique's mean and Scott-Knott group; and against `technique`, its wins, ties
      and losses over the releases and the verdict of `stats.compare`.
    - `scott_knott_<measure>`: box plots by group.
    - `critical_difference_<measure>`: the diagram of mean ranks, over projects if there are several.

    Parameters
    ----------
    results : DataFrame
        From `evaluate` or `measure`.
    measures : str or list of str, optional
        By default all that the table has.
    technique : str, optional
        The one to set against the others; by default the first.
    """
    if results.technique.nunique() < 2:
        raise InputError("A leaderboard needs at least two techniques.")
    first = technique or results.technique.iloc[0]
    for measure in stats.means(results, measures):
        table, label = stats.shared(results, measure), heading(measure)
        if (values := stats.side_by_side(results, measure)).empty:
            raise InputError(
                f"No evaluation has a value of {measure} for every technique. See `skipped(results)`."
            )
        sign = stats.direction(measure)
        unit = "project" if table.test_project.nunique() > 1 else "release"
        if left_out := results.test_release.nunique() - table.test_release.nunique():
            page.say(
                f"{label}: {left_out} test release(s) are left out, since some technique has no value for them."
            )
        label += " (lower is better)" * (sign < 0)
        ranking = _ranking(table, measure, first)
        values = values.droplevel("test_project")[ranking.index]
        values = pd.concat([values, values.mean().to_frame("Mean").T]).rename_axis("release")
        printed = values.round(3) * sign
        caption = f"{label} on each test release. The best of each row is bold."
        page.table(values, f"releases_{measure}", caption, bold=printed.eq(printed.max(axis=1), axis=0))

        caption = (
            f"{label} on {len(values) - 1} test releases, by Scott-Knott group and median. W/T/L counts the "
            f"releases that {first} wins, ties and loses against each rival. Verdicts count {unit}s. Where one "
            "is open, only a true difference as large as the detectable one would usually have been found."
        )
        page.table(ranking, f"ranking_{measure}", caption)
        caption = f"{label} over the test releases, by Scott-Knott group. Within one the gaps are negligible."
        page.figure(plots.scott_knott(table, measure), f"scott_knott_{measure}", caption)

        test = stats.friedman(table, measure, per=unit)
        caption = (
            f"{label}: mean ranks over {test.n} {unit}s. Bars join what Nemenyi's test cannot tell apart."
        )
        page.figure(plots.critical_difference(test), f"critical_difference_{measure}", caption)


def _ranking(table: pd.DataFrame, measure: str, technique: str) -> pd.DataFrame:
    groups = stats.scott_knott(table, measure).rename("group").to_frame()
    counts = stats.wins(table, measure, technique=technique).set_index("against")
    tests = stats.compare(table, measure, technique=technique).set_index("against")
    return groups.assign(
        median=stats.side_by_side(table, measure).median(),
        mean=stats.means(table, measure)[measure],
        **{"W/T/L": counts[["win", "tie", "loss"]].astype(str).agg("/".join, axis=1)},
        p_adjusted=tests.p_adjusted,
        detectable=tests.detectable.where(~tests.verdict.isin(["better", "worse", "equivalent"])),
        **{f"{technique} is": tests.verdict.replace({"too few projects to tell": "too few to tell"})},
    )

"""From results to the tables and figures with which a paper compares techniques."""

from collections.abc import Sequence

import matplotlib
import pandas as pd

from defecteval import plots, stats
from defecteval.errors import InputError
from defecteval.report import page
from defecteval.report.tables import heading

BASELINES = ("Size", "SizeChurn", "LinesAdded", "ManualDown", "ManualUp")


def leaderboard(
    results: pd.DataFrame,
    measures: str | Sequence[str] | None = None,
    *,
    technique: str | None = None,
    name: str = "",
    corpus: str = "",
    leaders: int | None = 5,
) -> None:
    """Show and save, for each measure, what reviewers ask for. All of it uses the evaluations that every technique has.

    - `releases_<measure>`: a table of test releases by techniques, with the best in bold, and their means.
    - `ranking_<measure>`: each technique's place, mean and Scott-Knott group; and against `technique`, its wins, ties
      and losses over the releases and the verdict of `stats.compare`.
    - `scott_knott_<measure>`: box plots by group.
    - `critical_difference_<measure>`: the diagram of mean ranks, over projects if there are several.

    Parameters
    ----------
    results : DataFrame
        From `evaluate`, `measure` or a benchmark's `enter`.
    measures : str or list of str, optional
        By default all that the table has.
    technique : str, optional
        The one to set against the others; by default the first. Where some are not shown, a star marks yours.
    name : str, optional
        Stands before the names of the files, so that a second leaderboard does not replace the first.
    corpus : str, optional
        Names the data in the captions. A benchmark's results name it themselves.
    leaders : int, default=5
        Of more than twice as many techniques, only so many of the best are shown, with the baselines and yours. None
        shows all. Places, groups and verdicts always count all.
    """
    if results.technique.nunique() < 2:
        raise InputError("A leaderboard needs at least two techniques.")
    first, prefix = technique or results.technique.iloc[0], f"{name}_" if name else ""
    if "benchmark" in results and not corpus:
        corpus = f"the benchmark {results.benchmark.dropna().iloc[0]}"
    for measure in stats.means(results, measures):
        ranking, label = standings(results, measure, first, leaders), heading(measure)
        table, sign = stats.shared(results, measure), stats.direction(measure)
        unit = "project" if table.test_project.nunique() > 1 else "release"
        if left_out := results.test_release.nunique() - table.test_release.nunique():
            page.say(
                f"{label}: {left_out} test release(s) are left out, since some technique has no value for them."
            )
        label += " (lower is better)" * (sign < 0) + f" on {corpus}" * bool(corpus)
        note = ""
        if len(ranking) < (n := table.technique.nunique()):
            note = f" Of {n} techniques, these are the best {leaders}, the baselines and, starred, the new."
            marked = {each: _starred(each) for each in _new(results, first)}
            table = table.assign(technique=table.technique.replace(marked))
            table = table[table.technique.isin(ranking.index)]

        values = stats.side_by_side(table, measure).droplevel("test_project")[ranking.index]
        values = pd.concat([values, values.mean().to_frame("Mean").T]).rename_axis("release")
        printed = values.round(3) * sign
        caption = f"{label}, for each test release. The best of each row is bold.{note}"
        page.table(
            values, f"{prefix}releases_{measure}", caption, bold=printed.eq(printed.max(axis=1), axis=0)
        )

        caption = (
            f"{label}, over {len(values) - 1} test releases, by Scott-Knott group and median. W/T/L counts the "
            f"releases that {first} wins, ties and loses against each rival. Verdicts count {unit}s, with p adjusted "
            f"for all {n - 1} rivals; an open one would "
            f"have needed the detectable difference.{note}"
        )
        page.table(ranking, f"{prefix}ranking_{measure}", caption)
        with matplotlib.rc_context():  # the user's later figures stay as they were
            caption = (
                f"{label}, by Scott-Knott group among those drawn. Within one the gaps are negligible.{note}"
            )
            page.figure(plots.scott_knott(table, measure), f"{prefix}scott_knott_{measure}", caption)
            test = stats.friedman(table, measure, per=unit)
            caption = (
                f"{label}: mean ranks over {test.n} {unit}s. Bars join what Nemenyi's test cannot tell apart."
            )
            page.figure(
                plots.critical_difference(test), f"{prefix}critical_difference_{measure}", caption + note
            )


def standings(
    results: pd.DataFrame, measure: str, technique: str | None = None, leaders: int | None = 5
) -> pd.DataFrame:
    """The table `ranking_<measure>`. Without a `technique`, it is the first entry that is set against the others."""
    if (values := stats.side_by_side(results, measure)).empty:
        raise InputError(
            f"No evaluation has a value of {measure} for every technique. See `skipped(results)`."
        )
    table, new = stats.shared(results, measure), _new(results, technique)
    ranking = stats.scott_knott(table, measure).rename("group").to_frame()
    ranking = ranking.assign(median=values.median(), mean=values.mean())
    ranking["place"] = (-stats.direction(measure) * ranking["mean"]).round(12).rank(method="min").astype(int)
    for first in new[:1]:
        counts = stats.wins(table, measure, technique=first).set_index("against")
        tests = stats.compare(table, measure, technique=first).set_index("against")
        ranking["W/T/L"] = counts[["win", "tie", "loss"]].astype(str).agg("/".join, axis=1)
        ranking["p_adjusted"] = tests.p_adjusted
        ranking["detectable"] = tests.detectable.where(~tests.verdict.isin(stats.SETTLED))
        ranking[f"{first} is"] = tests.verdict.replace({"too few projects to tell": "too few to tell"})
    if leaders is None or len(ranking) <= 2 * leaders:
        return ranking
    shown = ranking[ranking.index.isin([*ranking.place.nsmallest(leaders).index, *BASELINES, *new])]
    return shown.rename({each: _starred(each) for each in new}) if len(shown) < len(ranking) else ranking


def _new(results: pd.DataFrame, technique: str | None) -> list[str]:
    entered = results.technique[results.entered.eq(True)] if "entered" in results else []
    return list(dict.fromkeys([*filter(None, [technique]), *entered]))


def _starred(name: str) -> str:
    return f"{name} *"

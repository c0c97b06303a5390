"""The one rule for calling one technique better than another."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from typing import Any

import numpy as np
import pandas as pd

from defecteval.errors import InputError, few
from defecteval.stats import one_release
from defecteval.stats.averages import (
    direction,
    in_columns,
    independent_unit,
    measure_columns,
    shared,
    side_by_side,
)
from defecteval.stats.inference import cliffs_delta, holm
from defecteval.stats.intervals import estimate
from defecteval.stats.pairing import require_column, require_same_data, require_shared_work
from defecteval.stats.power import detectable

LEVEL = 0.05
MARGIN = 0.02
ENOUGH = 6  # with fewer projects, finding no difference says little
SETTLED = ("better", "worse", "equivalent")  # the verdicts that more data is not needed for
TOO_FEW = "too few projects to tell"
Couple = tuple[Any, Any]


def compare(
    results: pd.DataFrame,
    measures: str | Sequence[str] | None = None,
    *,
    technique: str | None = None,
    against: Any = None,
    among: str = "technique",
    per: str | None = None,
    by: str | None = None,
    level: float = LEVEL,
    margin: float = MARGIN,
) -> pd.DataFrame:
    """Is one technique better than another, on the evaluations that both have?

    The interval and the test are those of `estimate`, on the differences per test release. With a single release the
    evidence is its modules. All seeds count, and a technique that ran once is set against each.

    Parameters
    ----------
    results : DataFrame
        From `evaluate` or `measure`. Rows that differ in their training set or test rows are an error.
    measures : str or list of str, optional
        By default all that the table has.
    technique : str, optional
        Keep only this technique's comparisons.
    against : str, optional
        The value of `among` to compare the others with. By default each is compared with each.
    among : str, default="technique"
        The column whose values are compared. Any other than `technique` holds designs, which may differ in their
        training data: each technique is then set against itself on the same test releases.
    per : str, optional
        What counts as independent evidence: "project", "release" or "pair". The default is the project unless there is
        only one: releases resemble each other and pairs overlap, so their p is too small.
    by : str, optional
        A column whose groups are compared separately.
    level : float, optional
        The chance of any false "better" or "worse" among one measure's rows.
    margin : float, optional
        Differences smaller than this, in the measure's own unit, do not matter.

    Returns
    -------
    DataFrame
        A row per measure and couple: the mean `difference` with its 95% interval, the `test`, `p` and Holm's
        `p_adjusted`, Cliff's delta, and the `verdict`. That is "better" or "worse" if the adjusted p is below `level`;
        "equivalent" if the interval lies within the margin; and otherwise "unclear", or "too few projects to tell". A
        measure that one side has no value for is "undefined". `outcome` gives the verdict as a win, tie or loss.
        `detectable` is the smallest true difference that would have been found in four cases of five.

    Examples
    --------
    >>> import defecteval as de
    >>> splits = de.splits.next_version(de.simulate())
    >>> results = de.evaluate(splits, {name: de.technique(name) for name in ("ManualDown", "ManualUp")})
    >>> compare(results, "auc", against="ManualUp").verdict.tolist()
    ['better']
    """
    runs = results.attrs.get("runs")
    results, couples = _couples(results, technique, against, among)
    groups = list(results.groupby(by, sort=False, observed=True)) if by else [(None, results)]
    for _, group in groups:
        require_same_data(group, among)
    rows = [
        {"measure": measure, **({by: key} if by else {}), **row}
        for measure in measure_columns(results, measures)
        for key, group in groups
        for row in _differences(group, measure, couples, among, per, runs)
    ]
    if not rows:
        raise InputError(f"A comparison needs two values of {among}{f' within one of {by}' if by else ''}.")
    return judged(pd.DataFrame(rows), level=level, margin=margin)


def _differences(
    results: pd.DataFrame, measure: str, couples: list[Couple], among: str, per: str | None, runs: Any
) -> Iterator[dict[str, Any]]:
    """The rows of `compare` for one measure, before their verdicts."""
    rows_are = "release" if per in (None, "project") else str(per)
    common = shared(results, measure, among=among)
    # Where no technique lacks an evaluation, every couple shares the same ones, and one average serves them all.
    is_complete, values = len(common) == len(results), in_columns(common, measure, rows_are, among)
    for couple in filter(set(results[among].unique()).issuperset, couples):
        if not is_complete:
            common = shared(both := results[results[among].isin(couple)], measure, among=among)
            values = in_columns(common, measure, rows_are, among).reindex(columns=list(couple))
            if values.empty:
                require_shared_work(both, among)
        labels, gaps = values.index.to_frame(), values[couple[0]] - values[couple[1]]
        unit = per or independent_unit(labels)
        units = np.asarray(labels.test_project if unit == "project" else range(len(labels)))
        # The modules' own noise is part of how the gaps vary. A floor from each side's counts would ignore the pairing.
        variance, test = 0.0, f"t-test over {len(set(units))} {unit}s"
        if len(gaps) == 1 and unit != "pair":
            variance, test = one_release.variance_of_difference(common, runs, measure, couple, among)
        gap = estimate(gaps, units, variance)
        effect = cliffs_delta(*(values[name].groupby(units).mean() for name in couple))
        yield {
            **{among: couple[0], "against": couple[1], "n": gap.n, "unit": unit, "test": test},
            **{"difference": gap.mean, "low": gap.low, "high": gap.high, "p": gap.p},
            **{
                "delta": effect.delta,
                "delta_low": effect.low,
                "delta_high": effect.high,
                "effect": effect.size,
            },
        }


def judged(table: pd.DataFrame, *, level: float = LEVEL, margin: float = MARGIN) -> pd.DataFrame:
    """Add Holm's `p_adjusted`, `verdict`, `outcome` and `detectable` to a table of differences, as `compare` does.

    Parameters
    ----------
    table : DataFrame
        Rows of `measure`, `n` (the independent units), `difference`, `low`, `high` and `p`.
    level, margin : float, optional
        As in `compare`.
    """
    n, gain, low, high, p = (
        np.array(table[column], float) for column in ("n", "difference", "low", "high", "p")
    )
    adjusted = p.copy()
    for measure, rows in table.groupby("measure", observed=True).indices.items():
        adjusted[rows] = holm(p[rows])
        gain[rows] *= direction(measure)
    cases = {
        "undefined": n == 0,
        "better": (adjusted < level) & (gain > 0),
        "worse": (adjusted < level) & (gain < 0),
        "equivalent": ~np.isnan(p) & (-margin < low) & (high < margin),
        # A p from one unit comes from its modules.
        TOO_FEW: (n < ENOUGH) & ((n != 1) | np.isnan(p)),
    }
    table = table.assign(
        verdict=np.select(list(cases.values()), list(cases), "unclear"),
        outcome=np.select([cases["better"], cases["worse"]], ["win", "loss"], "tie"),
    )
    table.insert(table.columns.get_loc("p") + 1, "p_adjusted", adjusted)
    table["detectable"] = detectable(table, level)
    return table


def win_tie_loss(comparison: pd.DataFrame) -> pd.DataFrame:
    """The outcomes of `compare`, counted per measure and couple of techniques.

    Parameters
    ----------
    comparison : DataFrame
        From `compare`, usually with `by`, which gives each couple several rows.
    """
    counts = {outcome: comparison.outcome == outcome for outcome in ("win", "tie", "loss")}
    keys = ["measure", "technique", "against"]
    return comparison[keys].assign(**counts).groupby(keys, sort=False).sum().reset_index()


def wins(
    results: pd.DataFrame,
    measures: str | Sequence[str] | None = None,
    *,
    technique: str | None = None,
    against: Any = None,
    among: str = "technique",
    margin: float = 0.0,
) -> pd.DataFrame:
    """On how many test releases one technique is ahead of another (`win`), level (`tie`) and behind (`loss`).

    Releases of one project resemble each other, so these counts describe and do not test; `compare` does.

    Parameters
    ----------
    results, measures, technique, against, among
        As for `compare`.
    margin : float, default=0.0
        A difference of at most this is a tie.
    """
    results, couples = _couples(results, technique, against, among)
    rows = []
    for measure in measure_columns(results, measures):
        for couple in couples:
            values = side_by_side(results[results[among].isin(couple)], measure, among=among)
            lead = ((values[couple[0]] - values[couple[1]]) * direction(measure)).round(12)
            counts = sum(lead > margin), sum(lead.abs() <= margin), sum(lead < -margin)
            rows.append((measure, *couple, *counts))
    return pd.DataFrame(rows, columns=["measure", among, "against", "win", "tie", "loss"])


def _couples(
    results: pd.DataFrame, technique: str | None, against: Any, among: str
) -> tuple[pd.DataFrame, list[Couple]]:
    """The rows that take part, and the couples of values to compare."""
    require_column(results, among)
    for column, name in (("technique", technique), (among, against)):
        if name is not None and name not in list(names := results[column].unique()):
            raise InputError(
                f"There is no {column} {name!r} among {few(names, 50)}. If it ran, see `skipped(results)`."
            )
    first = technique if among == "technique" else None
    if technique is not None and first is None:
        results = results[results.technique == technique]
    names = list(results[among].unique())
    every = combinations(names, 2) if first is None and against is None else permutations(names, 2)
    couples = [(a, b) for a, b in every if first in (None, a) and against in (None, b)]
    return results[results[among].isin([name for couple in couples for name in couple])], couples

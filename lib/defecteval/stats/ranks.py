"""Rank techniques. Their order in the table never changes a rank."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from defecteval.errors import InputError
from defecteval.metrics.roc import strictly_better
from defecteval.stats.averages import direction, independent_unit, measure_columns, pair_means, side_by_side
from defecteval.stats.pairing import PAIR, numbered

DECIMALS = 12  # values that agree this far differ only by rounding, and tie


def pair_ranks(
    results: pd.DataFrame,
    measures: Sequence[str] | None = None,
    *,
    dense: bool = False,
    repeats: bool = False,
) -> pd.DataFrame:
    """Rank the techniques within each pair of training and test sets.

    On one measure the rankscore is 1 - (techniques strictly better) / (techniques - 1), after Herbold et al. Only pairs
    in which every technique ran are ranked.

    Parameters
    ----------
    results, measures
        As in `compare`.
    dense : bool, default=False
        Whether techniques that tie count as one. Ranks then run 1, 1, 2 and not 1, 1, 3.
    repeats : bool, default=False
        Whether to count a pair of training and test sets that only repeats an earlier one of its configuration.

    Returns
    -------
    DataFrame
        A row per pair and technique: its `rankscore` averaged over the measures, and its `rank` by that. Rank 1 is
        best.
    """
    names = measure_columns(results, measures)
    means = pair_means(results, names, repeats=repeats)
    pair = pd.Series(numbered(means, PAIR), means.index)
    n = means.technique.nunique()
    means = means[pair.groupby(pair).transform("size") == n]
    method = "dense" if dense else "min"
    signed = (means[names] * [direction(name) for name in names]).round(DECIMALS)
    places = signed.groupby(pair).rank(method=method, ascending=False)
    rankscore = (1 - (places - 1) / max(n - 1, 1)).mean(axis=1).round(DECIMALS)
    rank = rankscore.groupby(pair).rank(method=method, ascending=False)
    return means.drop(columns=names).assign(rankscore=rankscore, rank=rank).reset_index(drop=True)


def rankings(
    results: pd.DataFrame,
    measures: Sequence[str] | None = None,
    *,
    dense: bool = False,
    repeats: bool = False,
) -> pd.DataFrame:
    """Rank the techniques over all the pairs of each configuration, by the rankscores of `pair_ranks`.

    Parameters
    ----------
    results, measures
        As in `compare`.
    dense, repeats
        As in `pair_ranks`.

    Returns
    -------
    DataFrame
        A row per configuration and technique: the mean `rankscore`, the `rank` by it, and `rank_sd`, the SD of its
        ranks over pairs.
    """
    grouped = pair_ranks(results, measures, dense=dense, repeats=repeats).groupby(
        ["configuration", "technique"], sort=False, observed=True
    )
    table = grouped.agg(rankscore=("rankscore", "mean"), rank_sd=("rank", "std"))
    by_configuration = table.rankscore.round(DECIMALS).groupby("configuration", observed=True)
    table.insert(
        1, "rank", by_configuration.rank(method="dense" if dense else "min", ascending=False).astype(int)
    )
    return table.reset_index()


class Friedman(NamedTuple):
    statistic: float
    p: float
    mean_ranks: pd.Series  # 1 is best
    critical_difference: float  # Nemenyi's
    n: int


def friedman(
    results: pd.DataFrame,
    measure: str,
    *,
    per: str | None = None,
    among: str = "technique",
    level: float = 0.05,
) -> Friedman:
    """Friedman's test, corrected for ties, that all techniques rank alike over releases, pairs or projects.

    Parameters
    ----------
    results, among
        As in `compare`.
    measure : str
        The name of one, such as "auc".
    per : str, optional
        What the techniques are ranked within: each "release", "pair" or "project". As in `compare`, the default is the
        project unless there is only one.
    level : float, default=0.05
        The significance level of the critical difference.

    Returns
    -------
    tuple
        A named tuple of the `statistic`, its `p`, the `mean_ranks` (1 is best), Nemenyi's `critical_difference`, and
        the number `n` of releases, pairs or projects. Mean ranks closer than that difference cannot be told apart.
    """
    from scipy.stats import chi2, studentized_range

    per = per or (independent_unit(results) if "test_project" in results else "release")
    values = side_by_side(results, measure, per=per, among=among) * direction(measure)
    ranks = values.round(DECIMALS).rank(axis=1, ascending=False)
    n, k = ranks.shape
    if k < 2 or n < 1:
        raise InputError(f"Friedman's test needs two or more techniques with shared results; got {k} on {n}.")
    centred = ranks.to_numpy() - (k + 1) / 2
    statistic = (k - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum() if centred.any() else 0.0
    critical = studentized_range.ppf(1 - level, k, np.inf) * np.sqrt(k * (k + 1) / (12 * n))
    return Friedman(
        float(statistic), float(chi2.sf(statistic, k - 1)), ranks.mean().sort_values(), float(critical), n
    )


def pareto_front(goals: pd.DataFrame) -> pd.Series:
    """For each row, whether no other row is at least as good on every goal and better on one.

    Parameters
    ----------
    goals : DataFrame
        A row per technique and a column per measure, as `means` gives it. An undefined value counts as the worst. In a
        column that is no known measure, higher is better.

    Examples
    --------
    >>> goals = pd.DataFrame({"recall": [0.9, 0.6, 0.5], "pf": [0.4, 0.1, 0.3]}, index=["A", "B", "C"])
    >>> pareto_front(goals).to_dict()
    {'A': True, 'B': True, 'C': False}
    """
    signed = (goals * [direction(name) for name in goals.columns]).round(DECIMALS).fillna(-np.inf)
    return pd.Series(~strictly_better(signed.to_numpy()).any(axis=0), index=goals.index, name="on_front")

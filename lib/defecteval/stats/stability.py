"""How much a technique's performance moves from one pair of training and test sets to the next."""

from collections.abc import Sequence

import pandas as pd

from defecteval.stats.averages import measure_columns, pair_means


def stability(
    results: pd.DataFrame,
    measures: str | Sequence[str] | None = None,
    *,
    limit: float = 0.05,
    repeats: bool = False,
) -> pd.DataFrame:
    """How much each technique's result moves from one pair of training and test sets to the next.

    Parameters
    ----------
    results, measures
        As in `compare`.
    limit : float, default=0.05
        A technique is stable if its SD is below this.
    repeats : bool, default=False
        Whether to count a pair of training and test sets that only repeats an earlier one of its configuration.

    Returns
    -------
    DataFrame
        A row per measure, technique and configuration: the number of `pairs`, the `mean` and sample `sd` of the pair
        means, whether that SD is below `limit` (`stable`), and the share of pairs further than `limit` from the mean
        (`strays`).
    """
    names = measure_columns(results, measures)
    keys = ["measure", "technique", "configuration"]
    values = (
        pair_means(results, names, repeats=repeats)
        .melt(keys[1:], names, var_name="measure")
        .dropna(subset="value")
    )
    values["strays"] = (
        values.value - values.groupby(keys, observed=True).value.transform("mean")
    ).abs() > limit
    table = values.groupby(keys, sort=False, observed=True).agg(
        pairs=("value", "size"), mean=("value", "mean"), sd=("value", "std"), strays=("strays", "mean")
    )
    return table.assign(stable=table.sd < limit).reset_index()

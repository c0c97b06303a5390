"""Scott-Knott ESD: divide techniques into groups within which the differences are negligible."""

from itertools import combinations

import numpy as np
import pandas as pd

from defecteval.errors import InputError
from defecteval.stats.averages import direction, side_by_side
from defecteval.stats.inference import cliffs_delta
from defecteval.stats.ranks import DECIMALS


def scott_knott(results: pd.DataFrame, measure: str, *, among: str = "technique") -> pd.Series:
    """Each technique's group, from 1 for the best, by the non-parametric Scott-Knott ESD of Tantithamthavorn et al.

    Techniques are ordered by their median over the test releases. A group is cut, where its parts' mean ranks
    differ most, until Cliff's delta is negligible between every two members. That ignores which release a value
    comes from, and tests nothing: read `compare` beside it.

    Parameters
    ----------
    results, among
        As in `compare`.
    measure : str
        Such as "auc".
    """
    values = (side_by_side(results, measure, among=among) * direction(measure)).round(DECIMALS)
    if values.empty:
        raise InputError(f"No test release has a value of {measure} for every technique.")
    by_name = values.sort_index(axis=1)
    values = by_name[by_name.median().sort_values(ascending=False, kind="stable").index]
    mean_ranks = values.stack().rank().groupby(among, observed=True).mean()
    groups = _groups(values, mean_ranks[values.columns])
    ranks = {name: rank for rank, group in enumerate(groups, 1) for name in group}
    return pd.Series(ranks, name="rank").rename_axis(among)


def _groups(values: pd.DataFrame, mean_ranks: pd.Series) -> list[pd.Index]:
    names = mean_ranks.index
    if all(cliffs_delta(values[a], values[b]).size == "negligible" for a, b in combinations(names, 2)):
        return [names]
    before = np.arange(1, len(names))
    excess = (mean_ranks - mean_ranks.mean()).to_numpy().cumsum()[:-1]
    between = excess**2 * len(names) / (before * (len(names) - before))
    cut = before[between.round(9).argmax()]
    return [*_groups(values, mean_ranks.iloc[:cut]), *_groups(values, mean_ranks.iloc[cut:])]

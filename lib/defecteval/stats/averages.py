"""The one average: each distinct training set counts once for a test release, and each test release once.

The mean over pairs of training and test sets is the rule of Bangash et al., and serves only their stability and ranks.
"""

from collections.abc import Sequence

import pandas as pd

from defecteval.errors import InputError
from defecteval.metrics.table import find
from defecteval.stats import pairing
from defecteval.stats.pairing import PAIR, RELEASE, present

UNITS = {"pair": PAIR, "release": RELEASE, "project": ["test_project"]}


def measure_columns(results: pd.DataFrame, measures: str | Sequence[str] | None) -> list[str]:
    """The measures asked for, or else all that the table has."""
    present = [column for column in results.columns if isinstance(column, str) and find(column)]
    if measures is None:
        return present
    asked = [measures] if isinstance(measures, str) else list(measures)
    if absent := [name for name in asked if name not in results]:
        raise InputError(
            f"The results have no {absent[0]!r}, only {', '.join(present)}. Add it to evaluate's measures."
        )
    return asked


def direction(measure: str) -> int:
    """1 if higher is better, -1 if lower is. A column of one's own counts as higher.

    Parameters
    ----------
    measure : str
        The name of one, such as "auc".
    """
    found = find(measure)
    if found and found.better == "neither":
        raise InputError(f"{measure} has no better direction, so techniques cannot be ordered by it.")
    return -1 if found and found.better == "lower" else 1


def means(
    results: pd.DataFrame, measures: str | Sequence[str] | None = None, *, among: str = "technique"
) -> pd.DataFrame:
    """A row per technique and a column per measure: the mean over test releases.

    Parameters
    ----------
    results, measures, among
        As in `compare`.

    Examples
    --------
    >>> results = pd.DataFrame({"test_release": ["ant-1", "ant-1", "ant-2"], "auc": [0.6, 0.8, 0.9]})
    >>> means(results.assign(technique="Mine", test_project="ant")).auc.round(2).to_dict()
    {'Mine': 0.8}
    """
    names = measure_columns(results, measures)
    return release_means(results, names, among=among).groupby(among, sort=False, observed=True)[names].mean()


def release_means(
    results: pd.DataFrame,
    measures: str | Sequence[str] | None = None,
    *,
    repeats: bool = False,
    among: str = "technique",
) -> pd.DataFrame:
    """A row per technique and test release: the mean of each measure over its seeds and distinct training sets.

    Parameters
    ----------
    results, measures, among
        As in `compare`.
    repeats : bool, default=False
        Take the mean over all rows instead, so that a training set counts as often as it occurs.
    """
    names, keys = measure_columns(results, measures), [among, *RELEASE]
    table = _counted(results, names)
    if "training_set" not in table and not repeats:
        table = table[~pairing.repeated(table).to_numpy()]
    elif not repeats:
        table = _means(table, [*keys, "technique", "training_set"], names)
    if among != "technique":
        table = _means(table, [*keys, "technique"], names)
    return _means(table, keys, names)


def pair_means(
    results: pd.DataFrame, measures: str | Sequence[str] | None = None, *, repeats: bool = False
) -> pd.DataFrame:
    """A row per technique and pair of training and test sets: the mean of each measure over its test releases.

    Parameters
    ----------
    results, measures
        As in `compare`.
    repeats : bool, default=False
        Whether to count a pair of training and test sets that only repeats an earlier one of its configuration.
    """
    names = measure_columns(results, measures)
    table = results if repeats else results[~pairing.repeated(results).to_numpy()]
    return _means(_counted(table, names), ["technique", *PAIR, "split_date"], names)


def shared(results: pd.DataFrame, measure: str | None = None, *, among: str = "technique") -> pd.DataFrame:
    """The rows of the results for the evaluations that every technique has, with any seed.

    Two evaluations are the same if their training set and their test rows are.

    Parameters
    ----------
    results, among
        As in `compare`.
    measure : str, optional
        If given, keep only the evaluations in which all techniques have a value for it.
    """
    work = pairing.work(results, among)
    table = results if measure is None else _counted(results, [measure])
    names = table[among] if measure is None else table[among].where(table[measure].notna())
    return table[pairing.had_by_all(names, work, results[among].nunique()) & names.notna().to_numpy()]


def side_by_side(
    results: pd.DataFrame, measure: str, *, per: str = "release", among: str = "technique"
) -> pd.DataFrame:
    """One measure as a table with a column per technique, from the evaluations that all share.

    Parameters
    ----------
    results, among
        As in `compare`.
    measure : str
        The name of one, such as "auc".
    per : str, default="release"
        What a row stands for: a "pair" of training and test sets, a test "release" or a test "project".
    """
    if "test_project" not in results:  # as in a table copied from a paper
        results = results.assign(test_project=results.test_release)
    pairing.require_shared_work(results, among)
    table = shared(results, *measure_columns(results, measure), among=among)
    return in_columns(table, measure, per, among).reindex(columns=list(results[among].unique()))


def in_columns(table: pd.DataFrame, measure: str, per: str, among: str) -> pd.DataFrame:
    """`side_by_side` for a table that is already cut to what all techniques share."""
    if per not in UNITS:
        raise InputError(f"per must be one of {', '.join(UNITS)}; got {per!r}.")
    if per == "pair" and among != "technique":
        raise InputError("Designs do not share their pairs, so compare them per release or per project.")
    averaged = pair_means(table, measure) if per == "pair" else release_means(table, measure, among=among)
    values = averaged.groupby([*present(UNITS[per], averaged), among], dropna=False, observed=True)[measure]
    return values.mean().unstack(among).dropna()


def independent_unit(releases: pd.DataFrame) -> str:
    """Releases of one project resemble each other, so they count one by one only if there is no other project."""
    return "project" if releases.test_project.nunique() > 1 else "release"


def _counted(table: pd.DataFrame, measures: list[str]) -> pd.DataFrame:
    if not set(pairing.COUNTS) <= set(table.columns):
        return table
    # With one class, F and MCC are 0 by convention, which would only drag a mean down.
    one_class = ((table.tp + table.fn == 0) | (table.tn + table.fp == 0)).to_numpy()
    cut = [name for name in measures if (found := find(name)) and found.needs in ("a threshold", "nothing")]
    return table.assign(**{name: table[name].mask(one_class) for name in cut}) if one_class.any() else table


def _means(table: pd.DataFrame, keys: list[str], measures: list[str]) -> pd.DataFrame:
    grouped = table.groupby(present(keys, table), sort=False, dropna=False, observed=True)
    return grouped[measures].mean().reset_index()

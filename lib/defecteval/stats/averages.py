"""Average the tidy table of results to one value per pair, test release or project."""

from collections.abc import Sequence

import pandas as pd

from defecteval.errors import InputError
from defecteval.metrics.table import find

PAIR = ["configuration", "window", "split", "source"]
UNITS = {"pair": PAIR, "release": ["test_project", "test_release"], "project": ["test_project"]}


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
    """1 if higher is better, -1 if lower is. A column of one's own counts as higher."""
    found = find(measure)
    if found and found.better == "neither":
        raise InputError(f"{measure} has no better direction, so techniques cannot be ordered by it.")
    return -1 if found and found.better == "lower" else 1


def pair_columns(table: pd.DataFrame) -> list[str]:
    return [column for column in PAIR if column in table]


def counted(results: pd.DataFrame, repeats: bool) -> pd.DataFrame:
    return results if repeats or "repeated" not in results else results[~results.repeated.eq(True)]


def pair_means(
    results: pd.DataFrame, measures: str | Sequence[str] | None = None, *, repeats: bool = False
) -> pd.DataFrame:
    """Each technique's mean over the test releases of each (training set, test set) pair.

    A pair that only repeats an earlier one of its configuration is left out, unless `repeats`.
    """
    keys = ["technique", *pair_columns(results), *(c for c in ("split_date", "repeated") if c in results)]
    return _means(counted(results, repeats), keys, measure_columns(results, measures))


def release_means(
    results: pd.DataFrame, measures: str | Sequence[str] | None = None, *, repeats: bool = False
) -> pd.DataFrame:
    """Each technique's mean over all evaluations of each test release."""
    return _means(
        counted(results, repeats), ["technique", *UNITS["release"]], measure_columns(results, measures)
    )


def _means(table: pd.DataFrame, keys: list[str], measures: list[str]) -> pd.DataFrame:
    return table.groupby(keys, sort=False, dropna=False, observed=True)[measures].mean().reset_index()


def side_by_side(results: pd.DataFrame, measure: str, *, per: str = "release") -> pd.DataFrame:
    """A column per technique and a row per "pair", "release" or "project", from the evaluations that all share."""
    if per not in UNITS:
        raise InputError(f"per must be one of {', '.join(UNITS)}; got {per!r}.")
    measure_columns(results, measure)
    table = counted(results, repeats=False)
    keys = [column for column in (*PAIR, "train_release", *UNITS["release"]) if column in table]
    each = _means(table, [*keys, "technique"], [measure]).set_index([*keys, "technique"])[measure]
    shared = each.unstack("technique")[list(table.technique.unique())].dropna()
    if per == "project":
        shared = shared.groupby(UNITS["release"], observed=True).mean()
    return shared.groupby(
        [column for column in UNITS[per] if column in keys], dropna=False, observed=True
    ).mean()

"""What a comparison could have detected, and how many projects a gain needs."""

import numpy as np
import pandas as pd

from defecteval.errors import InputError

POWER = 0.8
MOST_PROJECTS = 100_000


def detectable(table: pd.DataFrame, level: float) -> np.ndarray:
    """For each row of differences, the least true one that is found in four cases of five, even as Holm's first."""
    tests = table.p.notna().groupby(table.measure.to_numpy()).transform("sum").to_numpy().clip(1)
    errors = _standard_errors(table) * _errors_needed(table.n.to_numpy(float), level / tests, POWER)
    return np.where(table.p.isna(), np.nan, errors)


def projects_needed(
    comparison: pd.DataFrame, gain: float = 0.02, *, level: float = 0.05, power: float = POWER
) -> pd.Series:
    """How many projects it takes to show a gain, if their differences vary as much as those seen.

    Parameters
    ----------
    comparison : DataFrame
        From `compare`, on two or more projects. With few, their spread is itself uncertain, and so is the answer.
    gain : float, default=0.02
        The true difference, in the measure's own unit.
    level : float, default=0.05
        Of the one test that is planned. For several, divide it by their number.
    power : float, default=0.8
        The chance of finding the gain.

    Returns
    -------
    Series
        A number for each row, counted in its `unit`; missing where there was only one.

    Examples
    --------
    >>> found = pd.DataFrame({"n": [9], "low": [-0.02], "high": [0.04]})
    >>> projects_needed(found, 0.02).tolist()
    [32]
    """
    if not (gain > 0 and 0 < level < power < 1):
        raise InputError("gain must be above 0, and level below power, both between 0 and 1.")
    spread = np.where(
        comparison.n > 1, _standard_errors(comparison) * np.sqrt(comparison.n.to_numpy(float)), np.nan
    )
    n = np.arange(2.0, MOST_PROJECTS)
    # The gain, in SDs, that each number of projects can show. It falls, so a search finds the first that will do.
    shown = _errors_needed(n, level, power) / np.sqrt(n)
    with np.errstate(divide="ignore"):
        needed = pd.Series(
            2 + (-shown).searchsorted(-gain / spread), comparison.index, "Int64", "projects needed"
        )
    return needed.mask(np.isnan(spread))


def _standard_errors(table: pd.DataFrame) -> np.ndarray:
    return np.asarray(
        (table.high - table.low).to_numpy(float) / 2 / _quantile(table.n.to_numpy(float), 0.975)
    )


def _errors_needed(n: np.ndarray, level: float | np.ndarray, power: float) -> np.ndarray:
    """How many standard errors a difference must be. One unit is judged by its modules, with the normal curve."""
    from scipy.special import nctdtrinc, ndtri

    critical = _quantile(n, 1 - level / 2)
    needed, is_few = critical + ndtri(power), (n > 1) & (n < 1000)
    needed[is_few] = nctdtrinc(n[is_few] - 1, 1 - power, critical[is_few])
    return np.asarray(needed)


def _quantile(n: np.ndarray, share: float | np.ndarray) -> np.ndarray:
    from scipy.special import stdtrit

    return np.asarray(stdtrit(np.where(n > 1, n - 1, 1e9), share))

"""Does a measure drift with the date of the test release?"""

import numpy as np
import pandas as pd


def trend(values: pd.Series, dates: pd.Series, projects: pd.Series) -> dict[str, float]:
    """The change per year by least squares, within each project so that their differences are not taken for time.

    With fewer than two degrees of freedom there is no estimate.
    """
    years = (dates - dates.min()).dt.days / 365.25
    x, y = (each - each.groupby(projects).transform("mean") for each in (years, values))
    freedom, spread = len(values) - projects.nunique() - 1, (x**2).sum()
    if freedom < 2 or not spread:
        return dict.fromkeys(("per_year", "low", "high", "p"), np.nan)

    from scipy.special import stdtr, stdtrit

    slope = round((x * y).sum() / spread, 12)
    error = np.sqrt(((y - slope * x) ** 2).sum() / freedom / spread)
    reach = stdtrit(freedom, 0.975) * error
    p = 2 * stdtr(freedom, -abs(slope) / (error or 1e-300))
    return {"per_year": slope, "low": slope - reach, "high": slope + reach, "p": p}

"""Number and name stretches of time of equal length."""

import re

import numpy as np
import pandas as pd

from defecteval.errors import InputError


class Calendar:
    """Months and years count from the January of the first date, so "6M" gives calendar half-years.
    Days and weeks count from the first date itself."""

    def __init__(self, length: str, first: pd.Timestamp) -> None:
        match = re.fullmatch(
            r"([1-9]\d{0,4})? ?(d|w|m|y|days?|weeks?|months?|years?)", str(length).strip().lower()
        )
        if not match:
            raise InputError(
                f"bucket must be a number of days, months or years, as in '90D', '6M' or '1Y'; got {length!r}."
            )
        self.unit, factor = {"d": ("D", 1), "w": ("D", 7), "m": ("M", 1), "y": ("M", 12)}[match[2][0]]
        self.step = int(match[1] or 1) * factor
        self.origin = first.to_datetime64().astype("datetime64[D]" if self.unit == "D" else "datetime64[Y]")

    def number(self, dates: np.ndarray) -> np.ndarray:
        return np.asarray(
            (dates.astype(f"datetime64[{self.unit}]") - self.origin).astype(np.int64) // self.step
        )

    def names(self, dates: np.ndarray) -> pd.Categorical:
        """The name of each date's bucket."""
        known = ~np.isnat(dates)
        numbers, codes = np.unique(self.number(dates[known]), return_inverse=True)
        all_codes = np.full(len(dates), len(numbers))
        all_codes[known] = codes
        return pd.Categorical.from_codes(
            all_codes, [*(f"from {self.start(n):%Y-%m-%d}" for n in numbers), "undated"]
        )

    def start(self, number: int) -> pd.Timestamp:
        return pd.Timestamp(self.origin + np.array(number * self.step, f"timedelta64[{self.unit}]"))

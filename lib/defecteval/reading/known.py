"""Read when each defect became known."""

from typing import Any

import numpy as np

from defecteval.reading.dates import read_dates
from defecteval.reading.numbers import Numbers

MOST_DAYS = 20_000  # a larger number is a date, as spreadsheets and Unix count them


def read_known(
    numbers: Numbers, column: int, defective: np.ndarray, dates: Any, date_order: str | None
) -> np.ndarray | None:
    """A date for each defective row, and NaT for the others, whatever their cells hold.

    The column holds dates, or days after `dates`. Without those, days say nothing, and this returns None.
    """
    rows, known = np.flatnonzero(defective), np.full(len(defective), np.datetime64("NaT", "ns"))
    own = Numbers(numbers.table.only([column]).take(rows), numbers.given)
    since = np.broadcast_to(np.asarray(dates, "datetime64[ns]"), known.shape)[rows]
    if own.is_numeric(0) and not (own.read(0) >= MOST_DAYS).any():
        if dates is None:
            return None
        missing, too_early = np.isnan(days := own.read(0)), days < 0
        known[rows] = since + (np.nan_to_num(days) * 86_400).round().astype("timedelta64[s]")
    else:
        found = read_dates(own.table, 0, date_order)
        # A fix that is dated by its day alone, or in another zone, may seem to be some hours early.
        missing, too_early = np.isnat(found), found <= since - np.timedelta64(1, "D")
        known[rows] = np.where(found < since, since, found)
    for bad, problem in (
        (missing, "a defective row needs the time at which that became known."),
        (too_early, "the defect is found before its own row's date, as where -1 stands for unknown."),
    ):
        if bad.any():
            advice = (
                f"Correct the {bad.sum():,} such row(s), or leave the column out with ignore= (--ignore)."
            )
            raise own.table.error(bad.argmax(), 0, f"{problem} {advice}")
    return known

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
    if own.is_numeric(0) and not (own.read(0) >= MOST_DAYS).any():
        if dates is None:
            return None
        missing, since = (
            np.isnan(own.read(0)),
            np.broadcast_to(np.asarray(dates, "datetime64[ns]"), known.shape),
        )
        known[rows] = since[rows] + (np.nan_to_num(own.read(0)) * 86_400).round().astype("timedelta64[s]")
    else:
        known[rows] = read_dates(own.table, 0, date_order)
        missing = np.isnat(known[rows])
    if missing.any():
        problem = "a defective row needs the time at which that became known. Fill it in, or use ignore= (--ignore)."
        raise own.table.error(missing.argmax(), 0, problem)
    return known

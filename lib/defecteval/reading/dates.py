"""Read a column of dates in their ordinary spellings, never guessing between day and month."""

import numpy as np
import pandas as pd
import pyarrow as pa

from defecteval.errors import InputError
from defecteval.reading.numbers import UNKNOWN, plain
from defecteval.reading.table import Table

# Anything less would be completed with today's date or with 1 January.
_COMPLETE = r"\d[./-] ?\d+[./-] ?\d|^\d{4}[./-]\d|^\d{8}$"
_COMPLETE += r"|[^\W\d]{3}.*\d{4}|\d{4}.*[^\W\d]{3}|\d[ -][^\W\d]{3,}[ -]\d{2}"
# The range of each way to count time: a spreadsheet's days, and Unix time.
_COUNTS = {"D": (2e4, 8e4), "s": (1e8, 5e9), "ms": (1e11, 5e12), "us": (1e14, 5e15), "ns": (1e17, 5e18)}


def read_dates(table: Table, column: int, date_order: str | None = None) -> np.ndarray:
    """One datetime64 per row, NaT where the cell is empty. Times with a zone become UTC."""
    if date_order not in (None, "dmy", "mdy"):
        raise InputError(f"date_order must be 'dmy' or 'mdy', got {date_order!r}.")
    # Typed dates and Unix times, of which commits have millions, need no look at each spelling.
    if pa.types.is_timestamp((cells := table.columns[column]).type):
        return np.asarray(cells.cast(pa.timestamp("ns")).to_numpy())
    if (seconds := plain(cells)) is not None and is_unix_time(seconds):
        return seconds.astype(np.int64).astype("datetime64[s]").astype("datetime64[ns]")
    codes, distinct = table.distinct(column)
    # pandas would take the sign in "UTC-07:00" the other way round; and git's raw dates are UTC whatever zone follows.
    texts = pd.Series(distinct, dtype="string").str.replace(
        r"(?i)\s*\b(?:UTC|GMT) ?([+-]\d)", r" \1", regex=True
    )
    texts = texts.str.replace(r"^@?(\d{9,10}) [+-]\d{4}$", r"\1", regex=True)

    def refuse(bad: pd.Series, problem: str) -> InputError:
        code = int(bad.idxmax())
        return table.error((codes == code).argmax(), column, f"{distinct[code][:60]!r} {problem}")

    first, second = (texts.str.extract(r"^(\d{1,2})[./-] ?(\d{1,2})[./-]")[at].astype(float) for at in (0, 1))
    if (
        date_order is None
        and (first > 12).any() == (second > 12).any()
        and (differ := (first - second).abs() > 0).any()
    ):
        raise refuse(
            differ, "may give the day or the month first. Set date_order= (--date-order) to dmy or mdy."
        )
    day_first = date_order == "dmy" if date_order else bool((first > 12).any())
    # pandas would swap a month above 12 with the day, and with dayfirst also those of a year-first date.
    spelled = texts.where(texts.str.contains(_COMPLETE) & ~((second if day_first else first) > 12))
    dates = _parsed(spelled.where(first.isna()), False).fillna(
        _parsed(spelled.where(first.notna()), day_first)
    )
    number = pd.to_numeric(texts.where(dates.isna()), errors="coerce").astype(float)
    for unit, bounds in _COUNTS.items():
        counted = number[number.between(*bounds)]
        dates[counted.index] = pd.to_datetime(
            counted, unit=unit, origin="1899-12-30" if unit == "D" else "unix"
        )
    if (bad := dates.isna() & ~texts.str.lower().isin(UNKNOWN)).any():
        raise refuse(bad, "is not a date. Write it as 2004-07-31.")
    return np.asarray(dates.to_numpy())[codes]


def is_unix_time(values: np.ndarray) -> bool:
    return bool(((values >= 1e8) & (values <= 5e9) & (values % 1 == 0)).all())


def _parsed(texts: pd.Series, day_first: bool) -> pd.Series:
    dates = pd.to_datetime(
        texts, format="mixed", dayfirst=day_first, errors="coerce", utc=True
    ).dt.tz_localize(None)
    return dates.where(dates.between("1900", "2200")).astype("datetime64[ns]")

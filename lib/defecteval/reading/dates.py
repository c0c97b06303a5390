"""Read a column of dates in their ordinary spellings, never guessing between day and month."""

import numpy as np
import pandas as pd
import pyarrow as pa

from defecteval.errors import InputError
from defecteval.reading.numbers import UNKNOWN, plain
from defecteval.reading.table import Table

_YEAR_LAST = r"^(\d{1,2})[./-] ?(\d{1,2})[./-] ?(\d{4}|\d{2})\b(.*)$"
# Anything less would be completed with today's date or with 1 January.
_COMPLETE = r"\d{4}[./-]\d|^\d{8}$|[^\W\d]{3}.*\d{4}|\d{4}.*[^\W\d]{3}|\d[ -][^\W\d]{3,}[ -]\d{2}"
_SPREADSHEET_EPOCH = pd.Timestamp("1899-12-30")


def read_dates(table: Table, column: int, date_order: str | None = None) -> np.ndarray:
    """One datetime64 per row, NaT where the cell is empty. Times with a zone become UTC."""
    if date_order not in (None, "dmy", "mdy"):
        raise InputError(f"date_order must be 'dmy' or 'mdy', got {date_order!r}.")
    if (quick := _without_text(table.columns[column])) is not None:
        return quick
    codes, distinct = table.distinct(column)
    texts = pd.Series(distinct, dtype="string")

    def refuse(bad: pd.Series, problem: str) -> InputError:
        code = int(bad.idxmax())
        return table.error((codes == code).argmax(), column, f"{distinct[code][:60]!r} {problem}")

    # In "UTC-07:00" the parser would take the sign the other way round.
    texts = texts.str.replace(r"(?i)\s*\b(?:UTC|GMT) ?([+-]\d)", r" \1", regex=True)
    parts = texts[texts.str.match(r"\d{1,2}[./-]")].str.extract(_YEAR_LAST).dropna()
    if len(parts):
        first, second, year = (parts[i].astype(int) for i in range(3))
        if date_order is None and (first > 12).any() == (second > 12).any() and (first != second).any():
            raise refuse(
                first != second,
                "may give the day or the month first. Set date_order= (--date-order) to dmy or mdy.",
            )
        day, month = (
            (first, second)
            if date_order == "dmy" or (not date_order and (first > 12).any())
            else (second, first)
        )
        year = year.where(year > 99, year + np.where(year < 70, 2000, 1900))
        texts[parts.index] = [
            f"{y}-{m:02}-{d:02}{time}" for y, m, d, time in zip(year, month, day, parts[3], strict=True)
        ]

    spelled = texts.where(texts.str.contains(_COMPLETE))
    dates = pd.to_datetime(spelled, format="mixed", errors="coerce", utc=True).dt.tz_localize(None)
    dates = dates.where(dates.between("1900", "2200")).astype("datetime64[ns]")
    number = pd.to_numeric(texts.where(dates.isna()), errors="coerce").astype(float)
    for low, high, unit, origin in (
        (2e4, 8e4, "D", _SPREADSHEET_EPOCH),
        (1e8, 5e9, "s", "unix"),
        (1e11, 5e12, "ms", "unix"),
    ):
        if (counted := number.between(low, high)).any():
            dates[counted] = pd.to_datetime(number[counted], unit=unit, origin=origin)
    if (bad := dates.isna() & ~texts.str.lower().isin(UNKNOWN)).any():
        raise refuse(bad, "is not a date. Write it as 2004-07-31.")
    return np.asarray(dates.to_numpy())[codes]


def _without_text(cells: pa.ChunkedArray) -> np.ndarray | None:
    """Typed dates and Unix times, of which commits have millions, need no look at each spelling."""
    if pa.types.is_timestamp(cells.type):
        return np.asarray(cells.cast(pa.timestamp("ns")).to_numpy())
    seconds = plain(cells)
    if seconds is None or not ((seconds >= 1e8) & (seconds <= 5e9) & (seconds % 1 == 0)).all():
        return None
    return seconds.astype(np.int64).astype("datetime64[s]").astype("datetime64[ns]")

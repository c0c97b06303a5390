"""Cut time into calendar buckets of equal length."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from defecteval.data import Release
from defecteval.data.calendar import Calendar
from defecteval.errors import InputError


class Bucket(NamedTuple):
    """A stretch of time, and its releases. Of commits, each project's rows in it form one release."""

    start: pd.Timestamp
    releases: tuple[Release, ...]


def buckets(releases: Iterable[Release], length: str = "6M", *, keep_empty: bool = True) -> list[Bucket]:
    """Cut time into stretches of equal length: a list of each one's `start` and its `releases`.

    Commits are divided by each row's date.

    Parameters
    ----------
    releases : list of Release
        A corpus, or any other collection of releases. The undated are left out.
    length : str, default="6M"
        Of a bucket, such as "90D", "6M" or "1Y". Months and years count from the January of the first date; days and
        weeks count from that date itself.
    keep_empty : bool, default=True
        Whether a bucket that holds no release stays on the time line.
    """
    dated = [release for release in releases if release.date is not None]
    if not dated:
        raise InputError(
            "No release has a date. Add a date column, or a table of file, project, version and date; or "
            "split without dates (--splits herbold)."
        )
    calendar = Calendar(length, min(pd.Timestamp(release.first_date) for release in dated))
    members = defaultdict(list)
    for release in dated:
        for number, part in _parts(release, calendar):
            members[number].append(part)
    numbers = range(min(members), max(members) + 1) if keep_empty else sorted(members)
    return [Bucket(calendar.start(number), tuple(members.get(number, ()))) for number in numbers]


def _parts(release: Release, calendar: Calendar) -> Iterator[tuple[int, Release]]:
    if release.row_dates is None:
        yield int(calendar.number(np.array(pd.Timestamp(release.date).to_datetime64()))), release
        return
    dated = np.flatnonzero(~np.isnat(release.row_dates))
    numbers = pd.Series(calendar.number(release.row_dates[dated]))
    for number, positions in numbers.groupby(numbers).indices.items():
        rows = dated[positions]
        details = {"part_of": release.name, "rows": rows, "bucket_end": calendar.start(number + 1)}
        name = f"{release.name} from {calendar.start(number):%Y-%m-%d}"
        yield int(number), release.take(rows, name=name, details=details)

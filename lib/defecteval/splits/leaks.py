"""Which evaluations train on the future, on labels that nobody knew yet, or on the project that they test."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from defecteval.data import Corpus, Release
from defecteval.splits.core import Split
from defecteval.splits.ripening import UNCHECKED

COLUMNS = {"future": "boolean", "same_project": "bool", "hindsight": "Int64", "labels": "str"}


def leaks(splits: Iterable[Split], *, dates_from: Corpus | None = None) -> pd.DataFrame:
    """Which evaluations train on the future, on labels that nobody knew yet, or on the project that they test.

    Parameters
    ----------
    splits : list of Split
        From `defecteval.splits`.
    dates_from : Corpus, optional
        Another corpus, by whose dates for the same releases the splits are judged.

    Returns
    -------
    DataFrame
        One row per evaluation, with the split's labels, `test_release` and these columns.

        - `future`: whether a training release came out after the test release; NA if a missing date leaves that open.
        - `same_project`: whether the test project is in the training set.
        - `hindsight`: how many training rows are labelled defective though that was not yet known; NA if the data does
          not say.
        - `labels`: the same in words: "as known", "hindsight", or that it could not be checked.
    """
    other = {release.name: release for release in dates_from or ()}

    def dated(release: Release) -> Release:
        return other.get(release.name, release)

    rows = []
    for split in splits:
        dates = [date for release in split.train if (date := dated(release).date) is not None]
        latest, projects = max(dates, default=None), {release.project for release in split.train}
        at_the_moment = None if split.moment is None else _hindsight(split, split.moment)
        for release in split.test:
            tested, future = dated(release).first_date, None
            if (
                latest is not None
                and tested is not None
                and (latest > tested or len(dates) == len(split.train))
            ):
                future = latest > tested
            found = {
                "test_release": release.name,
                "future": future,
                "same_project": release.project in projects,
            }
            rows.append({**split.labels, **found, **(at_the_moment or _hindsight(split, tested))})
    return pd.DataFrame(rows, columns=None if rows else list(COLUMNS)).astype(COLUMNS)


def _hindsight(split: Split, moment: pd.Timestamp | None) -> dict[str, Any]:
    if moment is None or any(release.known is None for release in split.train):
        return {"hindsight": None, "labels": UNCHECKED}
    train = split.train if split.train_rows is None else [split.train[0].take(split.train_rows)]
    count = sum(release.n_unknown(moment.to_datetime64()) for release in train)
    return {"hindsight": count, "labels": "hindsight" if count else "as known"}

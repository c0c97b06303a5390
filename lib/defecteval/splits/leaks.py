"""Which evaluations train on the future, or on the project that they test."""

from collections.abc import Iterable

import pandas as pd

from defecteval.data import Corpus, Release
from defecteval.splits.core import Split


def leaks(splits: Iterable[Split], *, dates_from: Corpus | None = None) -> pd.DataFrame:
    """One row per evaluation. `future` is true if a training release came out after the test release
    (NA if a missing date leaves that open), and `same_project` if the test project is in the training set.

    `dates_from` judges the splits by another corpus's dates for the same releases.
    """
    other = {release.name: release for release in dates_from or ()}

    def dated(release: Release) -> Release:
        return other.get(release.name, release)

    rows = []
    for split in splits:
        dates = [date for release in split.train if (date := dated(release).date) is not None]
        latest, projects = max(dates, default=None), {release.project for release in split.train}
        for release in split.test:
            tested = dated(release).first_date
            future = None
            if (
                latest is not None
                and tested is not None
                and (latest > tested or len(dates) == len(split.train))
            ):
                future = latest > tested
            rows.append(
                {
                    **split.labels,
                    "test_release": release.name,
                    "future": future,
                    "same_project": release.project in projects,
                }
            )
    return pd.DataFrame(rows, columns=None if rows else ["future", "same_project"]).astype(
        {"future": "boolean"}
    )

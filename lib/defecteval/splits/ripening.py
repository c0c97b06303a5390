"""Labels take time to arrive: which could be trained on, and which tests are too recent to be judged."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from defecteval.data import Corpus, Release
from defecteval.data.corpus import require_corpus
from defecteval.errors import InputError

UNCHECKED = "hindsight, and could not be checked"
UNRIPE = "it is too recent for its defects to have been found"


class Ripening:
    def __init__(self, corpus: Corpus, labels: str, ripe: float) -> None:
        require_corpus(corpus)
        if labels not in ("known", "hindsight"):
            raise InputError(f"labels must be 'known' or 'hindsight', got {labels!r}.")
        if not 0 <= ripe <= 1:
            raise InputError(f"ripe must be a share of the waits, from 0 to 1; got {ripe!r}.")
        if labels == "known" and any(r.known is None and r.row_dates is not None for r in corpus):
            raise InputError(
                "These commits do not say when their defects were found, so models would train on labels from the "
                "future. Name that column with known= (--known), or accept it with labels='hindsight' "
                "(--labels hindsight)."
            )
        self.as_known = labels == "known"
        dated = [release for release in corpus if release.known is not None and release.date is not None]
        self.ripe_until = {
            project: _ripe_until([release for release in dated if release.project == project], ripe)
            for project in {release.project for release in dated if ripe}
        }

    def as_of(self, train: Sequence[Release], moment: pd.Timestamp) -> list[Release]:
        when = moment.to_datetime64()
        return [release.as_of(when) for release in train] if self.as_known else list(train)

    def is_ripe(self, test: Release) -> bool:
        until = self.ripe_until.get(test.project)
        return until is None or test.details.get("bucket_end", test.date) <= until


def _ripe_until(releases: Sequence[Release], ripe: float) -> pd.Timestamp | None:
    """The end of a project's data, less the time in which the share `ripe` of its defects is found."""
    known = np.concatenate([np.asarray(release.known) for release in releases])
    dates = np.concatenate([release.dates for release in releases])
    waits = pd.Series(known - dates).dropna()
    if waits.empty:
        return None
    end = _last(dates)
    # The search for defects went on after the last one.
    if all(release.row_dates is None for release in releases):
        end = max(end, _last(known))
    return end - waits.quantile(ripe)


def _last(dates: np.ndarray) -> pd.Timestamp:
    """The latest date but for strays: a few that lie a year and more beyond all the others, as after a wrong clock."""
    rising = np.sort(dates[~np.isnat(dates)])
    tail = rising[-2 - min(len(rising) // 10, max(2, len(rising) // 100)) :]
    after_a_gap = np.diff(tail) > max(np.timedelta64(365, "D"), (tail[0] - rising[0]) / 4)
    return pd.Timestamp(tail[after_a_gap.argmax() if after_a_gap.any() else -1])

"""Splits as a scikit-learn `cv` object."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from defecteval.data import Corpus, Release
from defecteval.errors import InputError
from defecteval.splits.core import Split, Splits


class CrossValidator:
    """Splits as a `cv=` for scikit-learn: the corpus stacked into `X` and `y`, and the splits as row numbers.

    As in `evaluate`, each test release is a fold of its own; repeated splits are left out.

    Parameters
    ----------
    corpus : Corpus
        The releases that the splits were made from.
    splits : Splits
        From `defecteval.splits`. There is one `y` for all folds, so splits that hide labels which were not yet known
        are refused.

    Attributes
    ----------
    X : DataFrame
        The metrics of all releases. It is indexed by release and row, so that `split` can refuse rows in any other
        order.
    y : array-like
        1 for each defective row and 0 for each clean one.
    """

    def __init__(self, corpus: Corpus, splits: Splits) -> None:
        if any("hidden" in release.details for split in splits for release in split.train):
            raise InputError(
                "scikit-learn has one y for all folds, so it would train on labels that were not yet known. Use "
                "evaluate; or, to accept that, make the splits with labels='hindsight'."
            )
        frames = {release.name: pd.DataFrame(release.X, columns=release.metrics) for release in corpus}
        self.X = pd.concat(frames, names=["release", "row"])
        self.y = np.concatenate([release.y for release in corpus]).astype(np.int64)
        self._first = dict(zip(frames, np.cumsum([0, *map(len, corpus)]), strict=False))
        self._splits = list({_sides(split): split for split in splits}.values())

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return sum(len(split.test) for split in self._splits)

    def split(
        self, X: Any = None, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        reordered = isinstance(X, pd.DataFrame) and not X.index.equals(self.X.index)
        if reordered or (X is not None and X.shape[0] != len(self.y)):
            raise InputError(
                "These splits number the rows of cv.X. Pass cv.X, or some of its columns, and cv.y."
            )
        for split in self._splits:
            train = np.concatenate([self._rows(release, split.train_rows) for release in split.train])
            for release in split.test:
                yield train, self._rows(release, split.test_rows)

    def _rows(self, release: Release, part: np.ndarray | None) -> np.ndarray:
        own = release.details.get("rows", np.arange(len(release)))
        rows = self._first[release.details.get("part_of", release.name)] + own
        return np.asarray(rows if part is None else rows[part])


def _sides(split: Split) -> object:
    """The same for the splits of one configuration that repeat each other. No two folds do."""
    return (
        split
        if split.train_rows is not None
        else (split.labels.get("configuration"), split.train, split.test)
    )

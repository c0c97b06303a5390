"""A split says which releases train a model and which test it."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, overload

import numpy as np
import pandas as pd

from defecteval import files, outputs
from defecteval.data import Corpus, Release
from defecteval.data.corpus import require_corpus
from defecteval.display import Summarised
from defecteval.errors import few
from defecteval.escaping import to_csv
from defecteval.splits.ripening import UNRIPE, Ripening

FROM_THE_FUTURE = "its history was counted after the release"


@dataclass(frozen=True, eq=False)
class Split:
    """One training set, and the releases that are each tested on it.

    Attributes
    ----------
    labels : dict
        Names and values that become columns of the results; `configuration`, `window` and `split` are always there.
    train : tuple of Release
        The releases to train on. Where the data says when defects became known, they have their labels as they were at
        `moment`, unless the splits were made with `labels="hindsight"`.
    test : tuple of Release
        The releases to test on.
    train_rows, test_rows : ndarray
        A fold has one release on both sides, and these are the positions of each side's rows. Otherwise they are None.
    moment : Timestamp
        When the model is taken to be trained; None in a scheme that ignores time.
    hindsight : bool
        Whether the training labels are the final ones, whatever was known at `moment`.
    """

    labels: Mapping[str, Any]
    train: tuple[Release, ...]
    test: tuple[Release, ...]
    train_rows: np.ndarray | None = None
    test_rows: np.ndarray | None = None
    moment: pd.Timestamp | None = None
    hindsight: bool = False


class Splits(Summarised):
    """A list of splits, and of what was left out and why. `+` joins two, and a slice keeps some.

    Parameters
    ----------
    splits : list of Split
        The `Split` objects.
    skipped : list of dict, optional
        A dictionary for each thing left out, with its `test_release` and `reason`.
    """

    def __init__(self, splits: Iterable[Split], skipped: Iterable[Mapping[str, Any]] = ()) -> None:
        self.splits, self.skips = list(splits), list(skipped)

    def __len__(self) -> int:
        return len(self.splits)

    def __iter__(self) -> Iterator[Split]:
        return iter(self.splits)

    @overload
    def __getitem__(self, position: int) -> Split: ...
    @overload
    def __getitem__(self, position: slice) -> "Splits": ...
    def __getitem__(self, position: int | slice) -> "Split | Splits":
        return Splits(self.splits[position]) if isinstance(position, slice) else self.splits[position]

    def __add__(self, other: "Splits") -> "Splits":
        return Splits([*self, *other], [*self.skips, *other.skips])

    @property
    def skipped(self) -> pd.DataFrame:
        """The releases and evaluations that were left out, each with its reason."""
        return skipped_table(self.skips)

    def table(self) -> pd.DataFrame:
        """One row per split: its labels, and the size of each side."""
        sides = (_side("train", s.train, s.train_rows) | _side("test", s.test, s.test_rows) for s in self)
        return pd.DataFrame([{**split.labels, **side} for split, side in zip(self, sides, strict=True)])

    def assignments(self) -> pd.DataFrame:
        """One row per split and release, with its `role`: all that a model trained elsewhere needs.

        For folds there is one row per module, numbered from 0 in `row`; for commits, `first_date` and
        `date` bound the rows meant. Where there is a `moment`, train only on the defects known before it.
        """
        rows = []
        for split in self:
            for role, releases, part in (
                ("train", split.train, split.train_rows),
                ("test", split.test, split.test_rows),
            ):
                for release in releases:
                    row = {**split.labels, "role": role, "release": release.name, "project": release.project}
                    if release.known is not None and split.moment is not None:
                        row["moment"] = split.moment
                    if release.row_dates is not None:
                        row["first_date"] = release.first_date
                    rows.append(row | {"date": release.date} | ({} if part is None else {"row": part}))
        table = pd.DataFrame(rows)
        return table.explode("row", ignore_index=True) if "row" in table else table

    def to_csv(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write `assignments()` to the file `path`. One that exists is replaced only with `overwrite`."""
        outputs.check_target(Path(path), overwrite)
        files.write(Path(path), to_csv(self.assignments()))

    def headline(self) -> str:
        kinds = ", ".join(dict.fromkeys(str(split.labels["configuration"]) for split in self))
        evaluations = sum(len(split.test) for split in self)
        sizes = [_counts(split.train, split.train_rows)[0] for split in self] or [0]
        projects = len({release.project for split in self for release in split.test})
        return (
            f"{len(self):,} splits ({kinds}), {evaluations:,} evaluations of {projects} project(s), "
            f"{len(self.skips):,} "
            f"skipped; training sets of {min(sizes):,} to {max(sizes):,} rows (median {np.median(sizes):,.0f})"
        )


def skipped_table(skips: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    table = pd.DataFrame(list(skips)) if skips else pd.DataFrame(columns=["test_release", "reason"])
    known = [
        "technique",
        "seed",
        "configuration",
        "window",
        "split",
        "source",
        "train_release",
        "test_release",
        "reason",
    ]
    return table[[column for column in known if column in table]].convert_dtypes()


def _side(role: str, releases: Sequence[Release], rows: np.ndarray | None) -> dict[str, Any]:
    modules, defective = _counts(releases, rows)
    names = ", ".join(release.name for release in releases)
    return {role: names, f"{role}_modules": modules, f"{role}_defective": defective}


def _counts(releases: Sequence[Release], rows: np.ndarray | None = None) -> tuple[int, int]:
    if rows is not None:
        return len(rows), int(releases[0].y[rows].sum())
    return sum(map(len, releases)), sum(release.n_defective for release in releases)


def has_enough(releases: Sequence[Release], min_per_class: int) -> bool:
    modules, defective = _counts(releases)
    return min(defective, modules - defective) >= min_per_class


def one_project(corpus: Corpus) -> str:
    """Why nothing can be tested across projects, if that is so."""
    if len(corpus.projects) > 1:
        return ""
    if len(corpus) == 1:
        return f"{corpus.projects[0]} is the only project"
    return (
        f"{few((release.name for release in corpus), 4)} were read as versions of one project, {corpus.projects[0]!r}; "
        "if they are separate, say so in a table of file and project"
    )


class Collector:
    """Gathers splits under the rules that all schemes share, and lists what the rules leave out."""

    def __init__(self, corpus: Corpus, min_per_class: int, ripening: Ripening | None = None) -> None:
        require_corpus(corpus)
        self.ripening, self.hindsight = ripening, bool(ripening and not ripening.as_known)
        self.min_per_class = min_per_class
        self.too_few = f"fewer than {min_per_class} modules of one class"
        self.splits = Splits([])
        self.releases = [release for release in corpus if not release.sees_the_future]
        self.skip({}, (r for r in corpus if r.sees_the_future), FROM_THE_FUTURE)

    def skip(self, labels: Mapping[str, Any], releases: Iterable[Release], reason: str) -> None:
        self.splits.skips += [
            {**labels, "test_release": release.name, "reason": reason} for release in releases
        ]

    def dated(self) -> list[Release]:
        releases = self.releases
        self.skip({}, [release for release in releases if release.date is None], "the release has no date")
        for release in releases:
            if release.row_dates is not None:
                undated = np.flatnonzero(np.isnat(release.row_dates)) + 1
                self.splits.skips += [
                    {"test_release": f"{release.name}, row {row}", "reason": "the commit has no date"}
                    for row in undated
                ]
        return [release for release in releases if release.date is not None]

    def usable(
        self, labels: Mapping[str, Any], train: Sequence[Release], test: Sequence[Release]
    ) -> tuple[Release, ...]:
        """The test releases that can be evaluated on this training set."""
        if self.ripening and (unripe := [release for release in test if not self.ripening.is_ripe(release)]):
            self.skip(labels, unripe, UNRIPE)
            test = [release for release in test if release not in unripe]
        if not has_enough(train, self.min_per_class):
            self.skip(labels, test, f"the training set has {self.too_few}")
            return ()
        usable = tuple(release for release in test if has_enough([release], self.min_per_class))
        if len(usable) < len(test):
            self.skip(
                labels,
                [release for release in test if release not in usable],
                f"the test release has {self.too_few}",
            )
        return usable

    def add(
        self,
        labels: Mapping[str, Any],
        train: Sequence[Release],
        test: Sequence[Release],
        moment: pd.Timestamp | None = None,
    ) -> None:
        if usable := self.usable(labels, train, test):
            self.splits.splits.append(
                Split(labels, tuple(train), usable, moment=moment, hindsight=self.hindsight)
            )

"""Reduce splits to their distinct training sets, each with all that is tested on it."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from defecteval import limits
from defecteval.data import Release
from defecteval.splits import Split, Splits
from defecteval.treatments.memo import checksum

BATCH_ROWS = 30_000  # small training sets are batched up to about this many rows of work


class Part(NamedTuple):
    """A release, or some of its rows."""

    checksum: str
    rows: bytes | None

    def pick(self, values: Any) -> Any:
        """The part's share of one of its release's arrays."""
        return values if self.rows is None or values is None else values[np.frombuffer(self.rows, np.int32)]

    def cut_from(self, releases: Mapping[str, Release]) -> Release:
        release = releases[self.checksum]
        return release if self.rows is None else release.take(np.frombuffer(self.rows, np.int32))


class Fit(NamedTuple):
    """One training set, with all that is tested on it."""

    train: tuple[Part, ...]
    tests: tuple[Part, ...]
    moment: np.datetime64 | None  # of training, if the labels are those known at that time


class Checksums:
    """Identifies all that a model or a measure can see of a release, as its arrays are now."""

    def __init__(self) -> None:
        self._releases: dict[Release, str] = {}
        self._arrays: dict[int, tuple[Any, bytes]] = {}  # a release's earlier states share most of theirs

    def of(self, release: Release) -> str:
        if release not in self._releases:
            self._releases[release] = self._of(release)
        return self._releases[release]

    def _of(self, release: Release) -> str:
        arrays = (release.X, release.defects, release.size, release.dates, release.known, release.modules)
        for array in arrays:
            if id(array) not in self._arrays:
                self._arrays[id(array)] = array, b"" if array is None else checksum(array)
        names = repr((release.name, release.project, release.metrics)).encode()
        return hashlib.sha256(
            b"\0".join([names, *(self._arrays[id(each)][1] for each in arrays)])
        ).hexdigest()


class Plan:
    """`evaluations` has a row per split and test release. `couple` numbers its (fit, test), counting through `fits`."""

    def __init__(self, splits: Splits) -> None:
        limits.enforce("EVALUATIONS", sum(len(split.test) for split in splits), "The number of evaluations")
        self.releases: dict[str, Release] = {}  # by checksum
        self._checksums = Checksums()
        tests_of: dict[Fit, tuple[int, dict[Part, int]]] = {}
        places, tested = [], []
        for split in splits:
            moment = _moment(split)
            known = split.train if moment is None else (release.as_of(moment) for release in split.train)
            train = tuple(self._part(release, split.train_rows) for release in known)
            fit, tests = tests_of.setdefault(Fit(train, (), moment), (len(tests_of), {}))
            places += [
                (fit, tests.setdefault(self._part(r, split.test_rows), len(tests))) for r in split.test
            ]
            tested += [(release.name, release.project) for release in split.test]
        self.fits = [fit._replace(tests=tuple(tests)) for fit, (_, tests) in tests_of.items()]
        fit_of, test_of = np.array(places).T
        self.couple = np.cumsum([0, *(len(fit.tests) for fit in self.fits)])[fit_of] + test_of

        labels = pd.DataFrame([split.labels for split in splits], index=range(len(splits)))
        labels = labels.drop(columns="repeated", errors="ignore")  # it depends on the other splits
        columns = [
            labels.take(labels.index.repeat([len(split.test) for split in splits])),
            pd.DataFrame(tested, columns=["test_release", "test_project"]),
            pd.DataFrame(map(self._described, self.fits)).take(fit_of),
        ]
        self.evaluations = pd.concat([table.reset_index(drop=True) for table in columns], axis=1)

    def _part(self, release: Release, rows: np.ndarray | None) -> Part:
        self.releases[key := self._checksums.of(release)] = release
        return Part(key, None if rows is None else rows.astype(np.int32).tobytes())

    def batches(self) -> Iterator[list[Fit]]:
        batch, work = [], 0
        for fit in self.fits:
            batch.append(fit)
            work += self.n_rows(fit.train) * len(fit.tests)
            if work >= BATCH_ROWS:
                yield batch
                batch, work = [], 0
        if batch:
            yield batch

    def n_rows(self, parts: tuple[Part, ...]) -> int:
        return sum(len(part.pick(self.releases[part.checksum].y)) for part in parts)

    def truth(self, parts: tuple[Part, ...]) -> tuple[np.ndarray, np.ndarray | None]:
        """The defects and the sizes of these parts, pooled."""
        releases = [self.releases[part.checksum] for part in parts]
        defects = np.concatenate([part.pick(r.defects) for part, r in zip(parts, releases, strict=True)])
        if any(release.size is None for release in releases):
            return defects, None
        return defects, np.concatenate([part.pick(r.size) for part, r in zip(parts, releases, strict=True)])

    def _described(self, fit: Fit) -> dict[str, int]:
        releases = [self.releases[part.checksum] for part in fit.train]
        # Named by its rows, so that it is the same in every run; 48 bits survive a spreadsheet.
        name = hashlib.sha256()
        for release, part in zip(releases, fit.train, strict=True):
            name.update(f"{release.name}\0".encode() + (part.rows or b""))
            if fit.moment is not None:
                name.update(fit.moment.tobytes() + release.y.tobytes())
        return {
            "training_set": int.from_bytes(name.digest()[:6]),
            "train_modules": self.n_rows(fit.train),
            "train_defective": sum(int(p.pick(r.y).sum()) for r, p in zip(releases, fit.train, strict=True)),
            "train_projects": len({release.project for release in releases}),
        }


def _moment(split: Split) -> np.datetime64 | None:
    if split.moment is None or split.hindsight or any(release.known is None for release in split.train):
        return None
    return split.moment.as_unit("ns").to_datetime64()

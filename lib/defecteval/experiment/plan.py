"""Reduce splits to their distinct training sets and (training set, test release) couples."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from defecteval.data import Release
from defecteval.splits import Splits

BATCH_ROWS = 30_000  # small training sets are batched up to about this many rows of work


class Part(NamedTuple):
    """A release, or some of its rows."""

    checksum: str
    rows: bytes | None

    @classmethod
    def of(cls, release: Release, rows: np.ndarray | None) -> "Part":
        return cls(release.checksum, None if rows is None else rows.astype(np.int32).tobytes())

    def cut_from(self, releases: dict[str, Release]) -> Release:
        release = releases[self.checksum]
        return release if self.rows is None else release.take(np.frombuffer(self.rows, np.int32))


class Fit(NamedTuple):
    """One training set, with all that is tested on it."""

    train: tuple[Part, ...]
    tests: tuple[Part, ...]


@dataclass
class Plan:
    releases: dict[str, Release] = field(default_factory=dict)  # by checksum
    fits: list[Fit] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)  # the labels of each evaluation
    couple_of_row: list[int] = field(default_factory=list)  # couples count through `fits`, test by test

    def batches(self) -> Iterator[list[Fit]]:
        batch, work = [], 0
        for fit in self.fits:
            batch.append(fit)
            work += self.work(fit)
            if work >= BATCH_ROWS:
                yield batch
                batch, work = [], 0
        if batch:
            yield batch

    def work(self, fit: Fit) -> int:
        return sum(len(self.releases[part.checksum]) for part in fit.train) * len(fit.tests)


def make_plan(splits: Splits) -> Plan:
    plan = Plan()
    tests_of: dict[tuple[Part, ...], dict[Part, None]] = {}
    couples = []
    for split in splits:
        plan.releases |= {release.checksum: release for release in (*split.train, *split.test)}
        tests = tests_of.setdefault(tuple(Part.of(release, split.train_rows) for release in split.train), {})
        for release in split.test:
            part = Part.of(release, split.test_rows)
            tests[part] = None
            couples.append((id(tests), part))
            plan.rows.append({**split.labels, "test_release": release.name, "test_project": release.project})
    plan.fits = [Fit(train, tuple(tests)) for train, tests in tests_of.items()]
    in_order = ((id(tests), part) for tests in tests_of.values() for part in tests)
    number = {couple: position for position, couple in enumerate(in_order)}
    plan.couple_of_row = [number[couple] for couple in couples]
    return plan

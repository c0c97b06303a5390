"""Intervals for what is no plain mean, and training sets that ignore the dates."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import defecteval as de


def jackknife(statistic: Callable[[pd.DataFrame], Any], table: pd.DataFrame) -> Any:
    """The statistic with its 95% interval, from leaving out one test project at a time.

    A statistic that gives a Series gets a column for each of its values.
    """
    projects = table.reset_index().test_project.to_numpy()
    without = np.array([statistic(table[projects != project]) for project in np.unique(projects)])
    found, n = statistic(table), len(without)
    reach = stats.t.ppf(0.975, n - 1) * np.sqrt((n - 1) * without.var(axis=0))
    ends = {"found": found, "low": found - reach, "high": found + reach}
    return pd.DataFrame(ends).T if isinstance(found, pd.Series) else pd.Series(ends)


def sample_of(
    releases: Sequence[de.Release], n_modules: int, rng: np.random.Generator
) -> tuple[de.Release, ...]:
    """So many of these releases' modules, at random."""
    owner = np.repeat(np.arange(len(releases)), [len(release) for release in releases])
    kept = rng.permutation(len(owner)) < n_modules
    parts = [
        release.take(kept[owner == at], name=f"{release.name} {rng.integers(1e9)}")
        for at, release in enumerate(releases)
    ]
    return tuple(part for part in parts if len(part))


def as_large_as(
    train: Sequence[de.Release], pool: Sequence[de.Release], rng: np.random.Generator
) -> tuple[de.Release, ...]:
    """Releases from the pool with as many modules as `train`, and if possible as many projects."""
    wanted, n = sum(map(len, train)), len({release.project for release in train})
    projects = rng.permutation(sorted({release.project for release in pool}))
    while sum(len(release) for release in pool if release.project in projects[:n]) < wanted:
        n += 1
    return sample_of([release for release in pool if release.project in projects[:n]], wanted, rng)


def twins_of(
    splits: de.splits.Splits, corpus: de.Corpus, rng: np.random.Generator
) -> Iterator[de.splits.Split]:
    """For each split, one as large from the other projects at any date. Each split must test one project."""
    for split in splits:
        pool = [each for each in corpus if each.project != split.test[0].project and not each.sees_the_future]
        yield de.splits.Split(split.labels, as_large_as(split.train, pool, rng), split.test)

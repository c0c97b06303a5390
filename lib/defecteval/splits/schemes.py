"""Splits without time buckets: across projects, across versions, and folds within a release."""

import hashlib
from collections.abc import Iterable
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from defecteval import limits
from defecteval.data import Corpus, Release
from defecteval.errors import InputError
from defecteval.splits.core import Collector, Split, Splits, has_enough, one_project
from defecteval.splits.ripening import Ripening


def _labels(configuration: str, number: int, **more: Any) -> dict[str, Any]:
    return {"configuration": configuration, "window": 0, "split": number, **more}


def _by_project(releases: Iterable[Release]) -> dict[str, list[Release]]:
    grouped: dict[str, list[Release]] = {}
    for release in releases:
        grouped.setdefault(release.project, []).append(release)
    return dict(sorted(grouped.items()))


def _usable(collector: Collector) -> list[Release]:
    releases = collector.releases
    usable = [release for release in releases if has_enough([release], collector.min_per_class)]
    collector.skip({}, [r for r in releases if r not in usable], f"the release has {collector.too_few}")
    return usable


def herbold_method(corpus: Corpus, *, min_per_class: int = 5) -> Splits:
    """Time-agnostic: test each release on a model of all the other projects' releases, past or future.

    Parameters
    ----------
    corpus : Corpus
        The releases, of two or more projects.
    min_per_class : int, default=5
        A release with fewer modules of either class is skipped and listed.
    """
    collector = Collector(corpus, min_per_class)
    if reason := one_project(corpus):
        raise InputError(f"There is no split across projects: {reason}.")
    releases = _usable(collector)
    for number, release in enumerate(releases, 1):
        others = [other for other in releases if other.project != release.project]
        collector.add(_labels("HerboldMethod", number), others, [release])
    return collector.splits


def cross_project(corpus: Corpus, *, min_per_class: int = 5) -> Splits:
    """Time-agnostic: train on each release of one project, and test on each release of another.

    This is done for each ordered couple of projects. A couple's splits share their `split` number, so
    `stats.pair_means` gives one result each.

    Parameters
    ----------
    corpus, min_per_class
        As in `next_version`.
    """
    collector = Collector(corpus, min_per_class)
    if reason := one_project(corpus):
        raise InputError(f"There is no split across projects: {reason}.")
    grouped = _by_project(_usable(collector))
    limits.enforce("SPLITS", len(corpus) * (len(grouped) - 1), "The number of splits")
    for number, (source, target) in enumerate(permutations(grouped, 2), 1):
        for release in grouped[source]:
            collector.add(
                _labels("cross-project", number, source=source, train_release=release.name),
                [release],
                grouped[target],
            )
    return collector.splits


def next_version(
    corpus: Corpus, *, min_per_class: int = 5, labels: str = "known", ripe: float = 0.5
) -> Splits:
    """Train on a release and test on its project's next, by date.

    Releases of equal date form no pair. The moment of training is the test release's date.

    Parameters
    ----------
    corpus : Corpus
        The releases. The undated are skipped and listed.
    min_per_class : int, default=5
        The least rows of each class in a test release, and in a training set as it was known. An evaluation with fewer
        is skipped and listed.
    labels : str, default="known"
        Where the data says when defects became known, "known" trains on the labels as they were at the moment of
        training, and "hindsight" on the final ones. Tests always have the final ones.
    ripe : float, default=0.5
        With such data, a test release is left out if it is so recent that less than this share of its defects would
        have been found. 0 keeps all.

    Examples
    --------
    >>> from defecteval import simulate
    >>> split = next_version(simulate())[0]
    >>> split.train[0].name, split.test[0].name
    ('simulated-A-1', 'simulated-A-2')
    """
    return _across_versions(corpus, "next-version", min_per_class, labels, ripe)


def follow_up(corpus: Corpus, *, min_per_class: int = 5, labels: str = "known", ripe: float = 0.5) -> Splits:
    """As `next_version`, but testing on each later release of the project.

    Parameters
    ----------
    corpus, min_per_class, labels, ripe
        As in `next_version`.
    """
    return _across_versions(corpus, "follow-up", min_per_class, labels, ripe)


def _across_versions(corpus: Corpus, name: str, min_per_class: int, labels: str, ripe: float) -> Splits:
    collector = Collector(corpus, min_per_class, ripening := Ripening(corpus, labels, ripe))
    number = 0
    for releases in _by_project(collector.dated()).values():
        for release in releases:
            later = [other for other in releases if other.first_date > pd.Timestamp(release.date)]
            for other in later:
                if name == "follow-up" or other.date == later[0].date:
                    number += 1
                    moment = pd.Timestamp(other.first_date)
                    train = ripening.as_of([release], moment)
                    collector.add(_labels(name, number, train_release=release.name), train, [other], moment)
    return collector.splits


def k_fold(
    corpus: Corpus, *, folds: int = 3, repeats: int = 30, seed: int = 0, min_per_class: int = 5
) -> Splits:
    """Repeated stratified k-fold within each release: test on each part in turn, and train on the rest.

    Stratified means that each fold has about the same share of defective modules.

    Parameters
    ----------
    corpus : Corpus
        The releases, as `load_corpus` gives them.
    folds : int, default=3
        The number of parts, 2 or more.
    repeats : int, default=30
        How many times each release is shuffled and divided.
    seed : int, default=0
        A release's folds depend on this and its name, and not on the other releases.
    min_per_class : int, default=5
        A release is skipped and listed if either class has fewer modules than this, or than `folds`.
    """
    if folds < 2 or repeats < 1:
        raise InputError(f"folds must be 2 or more and repeats 1 or more; got {folds!r} and {repeats!r}.")
    limits.enforce("SPLITS", len(corpus) * folds * repeats, "The number of splits")
    collector = Collector(corpus, max(min_per_class, folds))
    splits = collector.splits.splits
    for release in _usable(collector):
        rng = _generator(release, seed)
        for repetition in range(1, repeats + 1):
            # Deal the shuffled clean modules round the folds, then the defective ones.
            dealt = np.empty(len(release), np.int64)
            dealt[np.lexsort((rng.random(len(release)), release.y))] = np.arange(len(release)) % folds
            for fold in range(folds):
                labels = _labels("k-fold", len(splits) + 1, repetition=repetition, fold=fold + 1)
                splits.append(
                    Split(
                        labels,
                        (release,),
                        (release,),
                        np.flatnonzero(dealt != fold),
                        np.flatnonzero(dealt == fold),
                    )
                )
    return collector.splits


def bootstrap(corpus: Corpus, *, repeats: int = 100, seed: int = 0, min_per_class: int = 5) -> Splits:
    """The out-of-sample bootstrap within each release: train on n rows drawn with replacement, test on the rest.

    Parameters
    ----------
    corpus : Corpus
        The releases.
    repeats : int, default=100
        Bootstraps per release. One that leaves either side without a class is drawn again.
    seed : int, default=0
        A release's draws depend on this and its name, and not on the other releases.
    min_per_class : int, default=5
        A release with fewer modules of either class is skipped and listed.
    """
    if repeats < 1:
        raise InputError(f"repeats must be 1 or more, got {repeats!r}.")
    limits.enforce("SPLITS", len(corpus) * repeats, "The number of splits")
    collector = Collector(corpus, max(min_per_class, 2))
    splits = collector.splits.splits
    for release in _usable(collector):
        rng = _generator(release, seed)
        for repetition in range(1, repeats + 1):
            labels = _labels("bootstrap", len(splits) + 1, repetition=repetition)
            splits.append(Split(labels, (release,), (release,), *_drawn_and_left(release.y, rng)))
    return collector.splits


def _drawn_and_left(y: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    while True:
        drawn = np.sort(rng.integers(len(y), size=len(y)))
        left = np.flatnonzero(np.bincount(drawn, minlength=len(y)) == 0)
        if all(0 < y[rows].sum() < len(rows) for rows in (drawn, left)):
            return drawn, left


def _generator(release: Release, seed: int) -> np.random.Generator:
    return np.random.default_rng([seed, *hashlib.sha256(release.name.encode()).digest()[:8]])

"""Time-aware splits: train on the past, test on the future."""

from collections.abc import Iterator, Sequence
from numbers import Integral

import numpy as np

from defecteval import limits
from defecteval.data import Corpus, Release
from defecteval.errors import InputError
from defecteval.splits.buckets import buckets
from defecteval.splits.core import Collector, Split, Splits, one_project
from defecteval.splits.ripening import Ripening

CONFIGURATIONS = ("CC", "IC", "CI", "II")
PROJECT_RULES = ("strict", "mixed", "pairwise", "within", "others")


def time_aware(
    corpus: Corpus,
    configurations: str | Sequence[str] | None = None,
    *,
    bucket: str = "6M",
    gap: int | None = None,
    windows: Sequence[int] | None = None,
    projects: str | None = None,
    keep_empty: bool = True,
    min_per_class: int = 5,
    labels: str = "known",
    ripe: float = 0.5,
) -> Splits:
    """A training and a test set at each boundary between buckets (Bangash et al.).

    By default, releases are predicted across projects, in every configuration and with every window. Commits are
    predicted within each project: trained on its past, and tested on the next bucket. A split with the same two sides
    as an earlier one is labelled `repeated`.

    Parameters
    ----------
    corpus : Corpus
        The releases or commits. The undated are skipped and listed.
    configurations : str or list of str, optional
        Among CC, IC, CI and II. The first letter is for training and the second for testing: C takes a constant window
        of buckets, and I increases to take them all. By default all four are used; for commits, IC with a window of 1.
    bucket : str, default="6M"
        The length of a bucket, such as "90D", "6M" or "1Y".
    gap : int, optional
        Buckets left out between training and testing, in which labels ripen. By default 1; for commits, 0.
    windows : list of int, optional
        The sizes of window to use; by default all.
    projects : str, optional
        What to do where a project has releases on both sides. "strict", the default, does not test them, and "mixed"
        does. "others" fits one model per test project, to all the rest. "pairwise" fits one per training release, and
        tests it on other projects. "within", the default for commits, keeps each project to itself.
    keep_empty : bool, default=True
        Whether a bucket that holds no release stays on the time line.
    min_per_class : int, default=5
        The least rows of each class in a test release, and in a training set as it was known.
    labels : str, default="known"
        Where the data says when defects became known, "known" trains on the labels as they were at the start of the
        first test bucket, and "hindsight" on the final ones. Tests always have the final ones.
    ripe : float, default=0.5
        With such data, a test bucket is left out if it ends so near to its project's last commit that less than this
        share of defects would have been found. 0 keeps all.
    """
    ripening = Ripening(corpus, labels, ripe)
    projects = projects or ("within" if corpus.is_commits else "strict")
    gap = int(not corpus.is_commits) if gap is None else gap
    if configurations is None:
        configurations, windows = ("IC", windows or [1]) if corpus.is_commits else (CONFIGURATIONS, windows)
    chosen = [configurations] if isinstance(configurations, str) else configurations
    names = list(dict.fromkeys(str(name).upper() for name in chosen))
    if not names or not set(names) <= set(CONFIGURATIONS):
        raise InputError(f"configurations must be among {', '.join(CONFIGURATIONS)}; got {configurations!r}.")
    if projects not in PROJECT_RULES:
        raise InputError(f"projects must be one of {', '.join(PROJECT_RULES)}; got {projects!r}.")
    if not isinstance(gap, Integral) or gap < 0:
        raise InputError(f"gap must be a whole number of buckets, 0 or more; got {gap!r}.")
    if windows is not None and not all(isinstance(window, Integral) and window > 0 for window in windows):
        raise InputError(f"windows must be whole numbers of buckets, 1 or more; got {windows!r}.")

    collector = Collector(corpus, min_per_class, ripening)
    series = buckets(collector.dated(), bucket, keep_empty=keep_empty)
    n = len(series)
    sizes = {name: [0] if name == "II" else windows or range(1, n + (name == "CC")) for name in names}
    per_boundary = {"pairwise": len(corpus), **dict.fromkeys(("within", "others"), len(corpus.projects))}.get(
        projects, 1
    )
    planned = sum(map(len, sizes.values())) * n * per_boundary
    limits.enforce(
        "SPLITS", planned, f"The number of splits from {n:,} buckets (use longer buckets or fewer windows)"
    )

    bounds = [
        (name, window, split) for name in names for window in sizes[name] for split in range(1, n - gap)
    ]
    before = np.cumsum([0, *(len(each.releases) for each in series)])
    evaluations = sum(
        (before[future.stop] - before[future.start])
        * (before[past.stop] - before[past.start] if projects == "pairwise" else 1)
        for past, future in (_sides(*each, gap, n) for each in bounds)
    )
    limits.enforce(
        "EVALUATIONS",
        int(evaluations),
        f"The number of evaluations from {n:,} buckets (use longer buckets, or fewer windows or configurations)",
    )

    seen = set()
    for name, window, split in bounds:
        past, future = (
            [r for each in series[side] for r in each.releases]
            for side in _sides(name, window, split, gap, n)
        )
        moment = series[split + gap].start
        for source, train, test in _by_project(past, future, projects):
            where = {
                "configuration": name,
                "window": window,
                "split": split,
                "split_date": series[split].start,
                **source,
            }
            if projects == "strict":
                trained = {release.project for release in train}
                collector.skip(
                    where, [r for r in test if r.project in trained], "its project is in the training set"
                )
                test = [release for release in test if release.project not in trained]
            if test and (usable := collector.usable(where, train := ripening.as_of(train, moment), test)):
                sides = (tuple(train), usable)
                where["repeated"] = (name, sides) in seen
                collector.splits.splits.append(
                    Split(where, *sides, moment=moment, hindsight=collector.hindsight)
                )
                seen.add((name, sides))
    if not len(collector.splits):
        raise InputError(
            _why_none(
                collector.splits, n, gap, "" if projects in ("mixed", "within") else one_project(corpus)
            )
        )
    return collector.splits


def _sides(configuration: str, window: int, split: int, gap: int, n: int) -> tuple[slice, slice]:
    """The buckets to train on, and those to test on."""
    past = slice(max(0, split - window) if configuration[0] == "C" else 0, split)
    return past, slice(split + gap, min(n, split + gap + window) if configuration[1] == "C" else n)


def _by_project(
    past: list[Release], future: list[Release], rule: str
) -> Iterator[tuple[dict[str, str], list[Release], list[Release]]]:
    if rule == "pairwise":
        for release in past:
            yield {"source": release.name}, [release], [r for r in future if r.project != release.project]
    elif rule == "within":
        for project in sorted({release.project for release in past}):
            train, test = ([r for r in side if r.project == project] for side in (past, future))
            yield {"source": project}, train, test
    elif rule == "others":
        for project in sorted({release.project for release in future}):
            if train := [release for release in past if release.project != project]:
                yield {"source": f"all but {project}"}, train, [r for r in future if r.project == project]
    elif past:
        yield {}, past, future


def _why_none(splits: Splits, n_buckets: int, gap: int, one_project: str) -> str:
    if one_project:
        return (
            f"There is no split across projects: {one_project}. Within a project, choose projects='within' "
            "(--projects within)."
        )
    reasons = {skip["reason"] for skip in splits.skips if "split" in skip}
    if not reasons:
        return f"There is no split of {n_buckets} bucket(s) with a gap of {gap}. Use a shorter bucket or a smaller gap."
    return (
        f"Every test release was left out: {'; '.join(sorted(reasons))}. "
        "For projects that live side by side choose projects='others' (--projects others); for small "
        "releases, a lower min_per_class."
    )

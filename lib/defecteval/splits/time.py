"""Time-aware splits: train on the past, test on the future."""

from collections.abc import Iterator, Sequence
from numbers import Integral

from defecteval import limits
from defecteval.data import Corpus, Release
from defecteval.errors import InputError
from defecteval.splits.buckets import buckets
from defecteval.splits.core import Collector, Split, Splits

CONFIGURATIONS = ("CC", "IC", "CI", "II")
PROJECT_RULES = ("strict", "mixed", "pairwise", "within")


def time_aware(
    corpus: Corpus,
    configurations: str | Sequence[str] = CONFIGURATIONS,
    *,
    bucket: str = "6M",
    gap: int = 1,
    windows: Sequence[int] | None = None,
    projects: str = "strict",
    keep_empty: bool = True,
    min_per_class: int = 5,
) -> Splits:
    """A training and a test set at each boundary between buckets, `gap` buckets apart (Bangash et al.).

    A configuration's first letter is for training and its second for testing: C takes a constant
    window of buckets, I all that there are. `windows` are the sizes to use; by default, all.

    `projects` is "strict" (a release is not tested if its project is in the training set), "mixed" (it is),
    "pairwise" (one model per training release, tested on other projects) or "within" (one per project,
    tested on itself). A split that has the same two sides as an earlier one is labelled `repeated`.
    """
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

    collector = Collector(corpus, min_per_class)
    series = buckets(collector.dated(corpus), bucket, keep_empty=keep_empty)
    n = len(series)
    sizes = {name: [0] if name == "II" else windows or range(1, n + (name == "CC")) for name in names}
    per_boundary = {"pairwise": len(corpus), "within": len(corpus.projects)}.get(projects, 1)
    planned = sum(map(len, sizes.values())) * n * per_boundary
    limits.enforce(
        "SPLITS", planned, f"The number of splits from {n:,} buckets (use longer buckets or fewer windows)"
    )

    for name in names:
        seen = set()
        for window in sizes[name]:
            for split in range(1, n - gap):
                past = series[max(0, split - window) if name[0] == "C" else 0 : split]
                future = series[split + gap : split + gap + window if name[1] == "C" else n]
                earlier, later = ([r for each in side for r in each.releases] for side in (past, future))
                for source, train, test in _by_project(earlier, later, projects):
                    labels = {
                        "configuration": name,
                        "window": window,
                        "split": split,
                        "split_date": series[split].start,
                        **source,
                    }
                    if projects == "strict":
                        known = {release.project for release in train}
                        collector.skip(
                            labels,
                            [r for r in test if r.project in known],
                            "its project is in the training set",
                        )
                        test = [release for release in test if release.project not in known]
                    if usable := collector.usable(labels, train, test):
                        sides = (tuple(train), usable)
                        collector.splits.splits.append(Split({**labels, "repeated": sides in seen}, *sides))
                        seen.add(sides)
    if not len(collector.splits):
        raise InputError(_why_none(collector.splits, n, gap))
    return collector.splits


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
    elif past:
        yield {}, past, future


def _why_none(splits: Splits, n_buckets: int, gap: int) -> str:
    reasons = {skip["reason"] for skip in splits.skips if "split" in skip}
    if not reasons:
        return f"There is no split of {n_buckets} bucket(s) with a gap of {gap}. Use a shorter bucket or a smaller gap."
    return (
        f"Every test release was left out: {'; '.join(sorted(reasons))}. "
        "For a single project choose projects='within' (--projects within); for small releases, a lower min_per_class."
    )

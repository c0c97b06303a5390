"""Releases that share their metrics."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import pandas as pd

from defecteval.data.release import Release
from defecteval.display import Summarised
from defecteval.errors import InputError, few


class Corpus(Summarised):
    """A collection of releases that share their metrics.

    The releases are in order of date, then name, with the undated last. Index it by a release's name.

    Parameters
    ----------
    name : str
        What to call the corpus.
    releases : list of Release
        One or more `Release` objects. Each needs its own name, and all need the same metrics.
    """

    def __init__(self, name: str, releases: Iterable[Release]) -> None:
        ordered = sorted(releases, key=lambda r: (pd.Timestamp.max if r.date is None else r.date, r.name))
        if not ordered:
            raise InputError(f"The corpus {name!r} has no releases.")
        if twice := [name for name, count in Counter(r.name for r in ordered).items() if count > 1]:
            raise InputError(f"Two releases of {name!r} are called {twice[0]!r}. Give each its own version.")
        self.name = name
        self.releases = tuple(
            release.with_metrics(_shared_metrics(ordered[0], release)) for release in ordered
        )

    def __len__(self) -> int:
        return len(self.releases)

    def __iter__(self) -> Iterator[Release]:
        return iter(self.releases)

    def __getitem__(self, name: str) -> Release:
        for release in self.releases:
            if release.name == name:
                return release
        known = few(release.name for release in self)
        raise InputError(f"{self.name} has no release {name!r}; it has {known}.")

    @property
    def metrics(self) -> tuple[str, ...]:
        """The names of the metrics, which all releases share."""
        return self.releases[0].metrics

    @property
    def projects(self) -> list[str]:
        """The names of the projects, sorted."""
        return sorted({release.project for release in self})

    @property
    def is_commits(self) -> bool:
        """Whether its rows have dates of their own."""
        return any(release.row_dates is not None for release in self)

    def select(self, keep: Callable[[Release], bool]) -> "Corpus":
        """The releases for which `keep` is true."""
        return Corpus(self.name, filter(keep, self))

    def map(self, change: Callable[[Release], Release]) -> "Corpus":
        """The corpus with `change` applied to every release."""
        return Corpus(self.name, map(change, self))

    def with_metrics(self, names: Sequence[str]) -> "Corpus":
        """The corpus with only these metrics."""
        return self.map(lambda release: release.with_metrics(names))

    def dated_by(self, detail: str) -> "Corpus":
        """The corpus with another date from each release's `details`. Jureczko has "paper_date", of Bangash et al."""
        if not any(detail in release.details for release in self):
            raise InputError(f"No release of {self.name} has a {detail!r}.")
        return self.map(lambda release: replace(release, date=release.details.get(detail)))

    def table(self) -> pd.DataFrame:
        """One row per release."""
        rows = [(r.name, r.project, r.version, r.date, len(r), r.n_defective) for r in self]
        table = pd.DataFrame(rows, columns=["release", "project", "version", "date", "modules", "defective"])
        return table.astype({"date": "datetime64[ns]"}).assign(prevalence=table.defective / table.modules)

    def headline(self) -> str:
        if self.is_commits:
            return (
                f"Corpus {self.name}: {sum(map(len, self)):,} commits of {len(self.projects)} projects, "
                f"{len(self.metrics)} metrics"
            )
        return (
            f"Corpus {self.name}: {len(self)} releases ({sum(r.date is not None for r in self)} dated) of "
            f"{len(self.projects)} projects, {sum(map(len, self)):,} modules, {len(self.metrics)} metrics"
        )


def require_corpus(corpus: object) -> None:
    if not isinstance(corpus, Corpus):
        raise InputError(f"corpus must come from defecteval.load_corpus, got {type(corpus).__name__}.")


def _shared_metrics(first: Release, other: Release) -> tuple[str, ...]:
    odd = {name.casefold() for name in first.metrics} ^ {name.casefold() for name in other.metrics}
    if odd:
        raise InputError(
            f"Only one of {first.name} and {other.name} has the metrics {few(sorted(odd))}. "
            "Leave them out with ignore= (--ignore), or name those to use with metrics= (--metrics)."
        )
    return first.metrics

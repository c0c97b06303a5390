"""Fixed splits with the stored results of the field, so that a new technique alone has to be fitted."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

import defecteval as de
from defecteval.display import Summarised
from defecteval.errors import InputError, few

MEASURES = ("auc", "mcc_top_20", "popt", "popt_binary", "mcc", "f1")
TREATMENTS = (
    *("Untreated", "Amasaki15", "Watanabe08", "CamargoCruz09", "Nam15", "Ma12"),
    *("Turhan09", "Herbold13", "Nam13"),
)
LEARNERS = ("C45", "NaiveBayes", "Logistic")
TRAINED = (
    *map("+".join, product((*TREATMENTS, "Koshgoftaar08"), LEARNERS)),
    *("Uchigaki12", "Bellwether", "EASC", "Logistic", "NaiveBayes", "Forest", "Boosting"),
)
UNTRAINED = ("Zhang16", "CLA", "CLAMI")
ON_COMMITS = ("Logistic", "NaiveBayes", "Boosting", "DelayCorrected", "LinesAdded", "Size")
# The length of a bucket, and the gap. A change to these, or to `corpus` below, needs a new name.
DESIGNS = {"jureczko": ("6M", 1), "jira": ("6M", 1), "apache": ("1Y", 0), "commits": ("6M", 0)}
TASK = ["test_release", "training_set", "train_modules", "train_defective"]


@dataclass(frozen=True, repr=False)
class Benchmark(Summarised):
    """Each release is predicted from the past of the other projects, and commits from their own project's past.

    Attributes
    ----------
    name : str
        Of the corpus. Only the four that `de.benchmark` gives have stored results.
    bucket : str
        The length of a time bucket.
    gap : int
        Buckets left out before testing.
    """

    name: str
    bucket: str
    gap: int

    @cached_property
    def corpus(self) -> "de.Corpus":
        """The releases that take part."""
        corpus = de.load_corpus(self.name)
        if self.name == "jureczko":  # those of Bangash et al.
            return corpus.select(lambda release: "paper_date" in release.details)
        if self.name == "apache":
            # The labels thin out before 2003 and after 2016, and ant-ivy is in Jureczko.
            table = corpus.table().sort_values("date", kind="stable")
            table = table[table.date.dt.year.between(2003, 2016) & (table.project != "ant-ivy")]
            table = table[(table.modules >= 100) & (table.defective >= 5)]
            chosen = set(table.groupby(["project", table.date.dt.year]).release.last())
            return corpus.select(lambda release: release.name in chosen)
        return corpus

    @cached_property
    def splits(self) -> "de.splits.Splits":
        """The training sets and their tests."""
        return self.splits_of(self.corpus)

    def splits_of(self, corpus: "de.Corpus") -> "de.splits.Splits":
        """The same design on a changed corpus, such as one with fewer metrics."""
        projects = "within" if corpus.is_commits else "others"
        return de.splits.time_aware(
            corpus, "IC", windows=[1], projects=projects, bucket=self.bucket, gap=self.gap
        )

    @staticmethod
    def field_for(corpus: "de.Corpus") -> dict[str, Any]:
        """The techniques to beat on such data, by name."""
        churn = ["SizeChurn"] if de.learners.SizeChurn.metric_among(corpus.metrics) else []
        names = ON_COMMITS if corpus.is_commits else (*TRAINED, *UNTRAINED, "ONE", "Size", *churn)
        return {name: de.technique(name) for name in names}

    @property
    def results(self) -> pd.DataFrame:
        """The stored results of the field. They need no data."""
        stored = pd.read_parquet(self._stored)
        return stored.assign(benchmark=f"{self.name} {_checksum(stored)}", entered=False)

    @property
    def checksum(self) -> str:
        """Eight characters that identify the splits."""
        return _checksum(pd.read_parquet(self._stored))

    def enter(self, techniques: Any, seeds: int | Sequence[int] = 1, **options: Any) -> pd.DataFrame:
        """Fit only these techniques, and return their results followed by the stored ones.

        Parameters
        ----------
        techniques : dict or Predictions
            From names to techniques or scikit-learn estimators; or the predictions that `read_scores` gives.
        seeds : int or list of int, default=1
            As for `evaluate`. The field ran once, and is set against each.
        **options
            `n_jobs`, `cache` or `scheduler`, as for `evaluate`.

        Returns
        -------
        DataFrame
            Results, for `leaderboard` and `stats.compare`. `entered` marks the new ones.
        """
        stored, is_fitted = self.results, isinstance(techniques, de.data.Predictions)
        names = techniques.evaluations.technique if is_fitted else techniques
        if taken := isinstance(names, Mapping | pd.Series) and sorted(set(names) & set(stored.technique)):
            raise InputError(f"The field already has {few(taken)}. Enter yours under another name.")
        if is_fitted:
            new = de.measure(techniques, MEASURES)
        else:
            new = de.evaluate(self.splits, techniques, measures=MEASURES, seeds=seeds, **options)
        if len(new[TASK].merge(stored[TASK].drop_duplicates())) < len(new):
            raise InputError(f"These predictions were not made on the splits of the benchmark {self.name!r}.")
        both = pd.concat([new.assign(benchmark=stored.benchmark[0], entered=True), stored], ignore_index=True)
        both.attrs = new.attrs
        return both

    def store(self) -> None:
        """For maintainers: fit the field, and write its results into the package's folder."""
        results = de.evaluate(self.splits, self.field_for(self.corpus), measures=MEASURES)
        results.attrs = {}
        results.drop(columns="chosen", errors="ignore").to_parquet(self._stored, compression="zstd")

    def headline(self) -> str:
        stored = self.results
        return (
            f"Benchmark {stored.benchmark[0]}: {stored.technique.nunique()} techniques on "
            f"{stored.test_release.nunique()} test releases of {stored.test_project.nunique()} projects"
        )

    def table(self) -> pd.DataFrame:
        """The field's means."""
        return de.stats.means(self.results, list(MEASURES))

    @property
    def _stored(self) -> Path:
        if DESIGNS.get(self.name) != (self.bucket, self.gap):
            raise InputError(f"Results are stored only for the usual designs of {', '.join(DESIGNS)}.")
        return Path(__file__).with_name(f"{self.name}.parquet")


def benchmark(name: str) -> Benchmark:
    """A benchmark: fixed `splits`, the field's stored `results`, and `enter` for techniques of your own.

    Parameters
    ----------
    name : str
        "jureczko", "jira", "apache" or "commits".

    Examples
    --------
    >>> benchmark("jira").results.test_project.nunique()
    9
    """
    if (known := str(name).lower()) not in DESIGNS:
        raise InputError(f"There is no benchmark {name!r}; there are {', '.join(DESIGNS)}.")
    return Benchmark(known, *DESIGNS[known])


def _checksum(results: pd.DataFrame) -> str:
    tasks = results[TASK].assign(modules=results.tp + results.fp + results.tn + results.fn).astype(str)
    return hashlib.sha256(repr(sorted(set(map(tuple, tasks.to_numpy())))).encode()).hexdigest()[:8]

"""Scores with the splits and the rows that they belong to, from `predict` or from a file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from defecteval import limits
from defecteval.display import Summarised
from defecteval.metrics import Scored

# The columns that tell one run from another. The results and the table of scores share them.
RUN = ["technique", "test_project", "test_release", "training_set", "seed", "repetition", "fold"]
PART_ROWS = 200_000
TABLE_BYTES = 200  # for a score as a row of a table, where it alone takes 8


def require_room(n_scores: int) -> None:
    what = (
        f"A table of {n_scores:,} scores (`scores_in_parts` and --keep-scores need none), counted as scores"
    )
    limits.enforce("SCORES", n_scores * TABLE_BYTES // 8, what)


class Run(NamedTuple):
    """One model's scores for one test release.

    Attributes
    ----------
    scored : Scored
        The scores, with the truth and the sizes.
    modules : ndarray
        The ids by which two models' rows pair up.
    date : Timestamp
        The release's.
    chosen : dict
        The settings that the technique picked for itself.
    commits : ndarray
        Each module's recent commits, if a file of scores gives them.
    """

    scored: Scored
    modules: np.ndarray | None
    date: pd.Timestamp | None
    chosen: Mapping[str, Any] = {}
    commits: np.ndarray | None = None


@dataclass(repr=False)
class Predictions(Summarised):
    """Scores with the splits and the rows that they belong to.

    Many splits share a fit, so each distinct run is held once.

    Attributes
    ----------
    evaluations : DataFrame
        A row per technique, seed, split and test release.
    runs, run_of
        The distinct runs, and the position among them of each evaluation's.
    skipped : DataFrame
        What was left out, with the reason. An empty `technique` means all of them.
    """

    evaluations: pd.DataFrame
    runs: list[Run]
    run_of: np.ndarray
    skipped: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["test_release", "reason"]))

    def at(self, threshold: float | None) -> "Predictions":
        """The same predictions with another threshold. A ranking keeps its own, since its scores mean nothing."""
        if threshold is None:
            return self
        return replace(self, runs=[run._replace(scored=run.scored.cut_at(threshold)) for run in self.runs])

    def table(self) -> pd.DataFrame:
        """A row per run, with what it is and how many modules it scores."""
        first = np.unique(self.run_of, return_index=True)[1]
        labels = self.evaluations.iloc[first][[column for column in RUN if column in self.evaluations]]
        return labels.reset_index(drop=True).assign(modules=[len(run.scored) for run in self.runs])

    def scores(self) -> pd.DataFrame:
        """A row per run and module. It joins to the results by the columns that both have, and `audit` reads it."""
        require_room(sum(len(run.scored) for run in self.runs))
        return pd.concat(self.scores_in_parts(), ignore_index=True)

    def scores_in_parts(self) -> Iterator[pd.DataFrame]:
        """The table of `scores`, in parts that each take little memory."""
        each, runs = [run.scored for run in self.runs], self.table()
        runs["date"] = pd.to_datetime([run.date for run in self.runs])
        runs["kind"], runs["threshold"] = [own.kind for own in each], [own.threshold for own in each]
        columns = {"defects": "y", "score": "score"}
        if all(own.size is not None and not np.isnan(own.size).any() for own in each):
            columns |= {"size": "size", "risk": "risk"}
        if runs.empty:
            yield runs
        for _, part in runs.groupby(runs.modules.cumsum() // PART_ROWS):
            table = part.loc[part.index.repeat(part.modules)].drop(columns="modules").reset_index(drop=True)
            table["module"] = np.concatenate(
                [np.asarray(self.runs[at].modules).astype(str) for at in part.index]
            )
            for column, name in columns.items():  # copies, so that the risks do not stay in memory
                table[column] = np.concatenate(
                    [getattr(replace(each[at]), name) for at in part.index], dtype=float
                )
            yield table

    def chosen(self) -> pd.DataFrame:
        """A row per run of a technique that tunes itself, and a column per setting that it chose."""
        settings = pd.DataFrame([dict(run.chosen) for run in self.runs], index=range(len(self.runs)))
        table = self.table().drop(columns="modules")
        table = table.join(settings.rename(columns={name: f"{name} chosen" for name in table}))
        return table[np.array([bool(run.chosen) for run in self.runs], bool)].reset_index(drop=True)

    def headline(self) -> str:
        return (
            f"Predictions of {self.evaluations.technique.nunique()} technique(s): {len(self.evaluations):,} "
            f"evaluations from {len(self.runs):,} runs, {len(self.skipped):,} skipped"
        )

"""Measure a file's models beside the baselines, each release alone, and only then summarise."""

import warnings
from functools import cached_property

import numpy as np
import pandas as pd

from defecteval import metrics, stats
from defecteval.auditing import comparisons
from defecteval.auditing.runs import CHANCE, SIZE_ONLY, as_predictions, baselines_for
from defecteval.auditing.threshold_choice import ThresholdChoice, choose
from defecteval.errors import InputError, UndefinedMeasureWarning, few
from defecteval.experiment.measuring import measure
from defecteval.experiment.predictions import Predictions
from defecteval.metrics.inputs import quietly
from defecteval.metrics.thresholds import beats_random, chance_share, held_by_most
from defecteval.reading.predictions import ScoreFile
from defecteval.stats.one_release import least_auc_variance, normal_estimate

AT_THRESHOLD = ["mcc", "f1", "recall", "pf", "precision"]
BY_EFFORT = ["popt", "ce_20", "recall_at_20", "modules_at_20", "effort_to_20", "ifa"]
MEASURES = ["auc", *AT_THRESHOLD, "mcc_top_20", "threshold_share", *BY_EFFORT]
VIEWS = ["auc", "mcc_top_20", "popt"]  # in order, at equal flagged shares, and by effort
RELEASE = ["technique", "test_project", "test_release"]


class Numbers:
    """`summary` has a row per model, `releases` one per model and release, and `results` one per run, baselines too."""

    def __init__(
        self, file: ScoreFile, *, threshold: float | None, pool: bool, bucket: str, ratio: float
    ) -> None:
        self.file, self.kinds, self.pool, self.ratio = file, file.kinds, pool, ratio
        predictions, self.notes = as_predictions(file, threshold, pool, bucket)
        own = self._measured(predictions)
        aucs = stats.means(own, "auc").auc.sort_index()
        self.ranked = list(aucs.sort_values(ascending=False, kind="stable").index)
        baselines = baselines_for(predictions, self.ranked[0], by_size="size" in file.columns)
        self.results = pd.concat([own, self._measured(baselines)], ignore_index=True)
        self.runs = [*predictions.runs, *baselines.runs]
        self.means = stats.means(self.results, MEASURES).rename_axis("model")

    @cached_property
    def releases(self) -> pd.DataFrame:
        own = self.results[self.results.technique.isin(list(self.kinds))]
        table = stats.release_means(own, MEASURES)
        table.insert(3, "date", own.groupby(RELEASE, sort=False).date.max().to_numpy())
        return table.rename(columns=dict(zip(RELEASE, ("model", "project", "release"), strict=True)))

    @cached_property
    def summary(self) -> pd.DataFrame:
        table = self.means.loc[list(self.kinds)]
        intervals = pd.DataFrame(
            map(self.auc_interval, table.index), table.index, ["auc_low", "auc_high", "interval"]
        )
        return table[["auc"]].join(intervals).join(table.drop(columns="auc"))

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """Each model against the one with the highest AUC."""
        table = self._against(self.ranked[0], [name for name in self.kinds if name != self.ranked[0]], "auc")
        shares = [
            comparisons.thresholds_won(name, self.ranked[0], self.results, self.runs) for name in table.model
        ]
        table = table.join(pd.DataFrame(shares, columns=list(comparisons.SHARES.values())))
        return table.drop(columns="measure").rename(columns={"difference": "auc_difference"})

    @cached_property
    def against_chance(self) -> pd.DataFrame:
        return self._against(CHANCE, self.ranked, "auc")

    @cached_property
    def against_size(self) -> pd.DataFrame:
        """In each view, every model against the size baseline that does best there."""
        rivals = self.means.reindex(list(SIZE_ONLY.values()))[VIEWS].dropna(axis=1, how="all").round(12)
        tables = [self._against(rivals[name].idxmax(), self.ranked, name) for name in rivals]
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=comparisons.COLUMNS)

    @cached_property
    def thresholds(self) -> dict[str, ThresholdChoice]:
        """For each model that has thresholds to choose among, the best first."""
        graded = [
            name for name in self.ranked if self.kinds[name] != "answers" and "line" not in self.file.columns
        ]
        return {name: choose(*self.runs_of(name), self.ratio) for name in graded if self.runs_of(name)[1]}

    @cached_property
    def spread(self) -> pd.DataFrame:
        """The SD of AUC between releases, between seeds, and between the folds of one release and seed."""
        of_seed = self.results.assign(seed=self.results.get("seed", "")).groupby([*RELEASE, "seed"]).auc
        table = {
            "releases": self.releases.groupby("model").auc.std(),
            "seeds": of_seed.mean().groupby(RELEASE).std().groupby("technique").mean(),
            "folds": of_seed.std().groupby("technique").mean(),
        }
        return pd.DataFrame(table).loc[list(self.kinds)]

    def runs_of(self, model: str) -> tuple[pd.DataFrame, list[metrics.Scored]]:
        """A model's runs that hold both classes: their rows of `results`, and their scores."""
        if model not in self.means.index:
            raise InputError(f"There is no model {model!r}; there are {few(self.kinds)}.")
        rows = self.results[(self.results.technique == model) & self.results.auc.notna()]
        return rows, [self.runs[at].scored for at in rows.index]

    def better_than_random(self, model: str) -> np.ndarray | None:
        """The thresholds at which the model beats the random one; of several releases, in more than half."""
        rows, runs = self.runs_of(model)
        if not runs or runs[0].kind != "probabilities":
            return None
        weights = 1 / rows.groupby(RELEASE).auc.transform("size")
        return held_by_most([beats_random(run.curve) for run in runs], list(weights))

    def share_by_chance(self, model: str) -> float:
        """The `threshold_share` that the model's scores would have with the labels shuffled."""
        rows, runs = self.runs_of(model)
        if not runs or runs[0].kind != "probabilities":
            return np.nan
        shares = rows.assign(share=[chance_share(run.curve) for run in runs])
        return float(shares.groupby(RELEASE).share.mean().mean())

    def auc_interval(self, model: str) -> tuple[float, float, str]:
        rows, runs = self.runs_of(model)
        if len(rows.drop_duplicates(RELEASE)) > 1:
            low, high = stats.summary(rows, "auc").loc[0, ["low", "high"]]
            return low, high, f"over {'projects' if rows.test_project.nunique() > 1 else 'releases'}"
        with quietly():
            each = [max(metrics.roc.interval_of(run.curve).variance, least_auc_variance(run)) for run in runs]
        variance = pd.Series(each, dtype=float).mean()
        # Further seeds on the same modules say nothing more about other modules; further folds do.
        folds = max(rows.fold.nunique(), 1) if "fold" in rows else 1
        found = normal_estimate(rows.auc.mean(), (variance / folds) ** 0.5)
        low, high = np.clip([found.low, found.high], 0, 1)
        return low, high, "none" if np.isnan(variance) else "DeLong"

    def _against(self, rival: str, models: list[str], name: str) -> pd.DataFrame:
        return comparisons.against(rival, models, name, self.results, self.runs)

    def _measured(self, predictions: Predictions) -> pd.DataFrame:
        asked = [name for name in MEASURES if {"size", "line"} & self.file.columns or name not in BY_EFFORT]
        with warnings.catch_warnings(action="ignore", category=UndefinedMeasureWarning):
            results = measure(predictions, asked, cache=False)
        dates = pd.to_datetime([run.date for run in predictions.runs])
        return results.assign(**{name: np.nan for name in MEASURES if name not in asked}, date=dates)

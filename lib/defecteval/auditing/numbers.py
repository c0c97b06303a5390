"""Measure a file's models beside the baselines, each release alone, and only then summarise."""

import warnings
from functools import cached_property

import numpy as np
import pandas as pd

import defecteval as de
from defecteval import metrics, stats
from defecteval.auditing.threshold_choice import RELEASE, ThresholdChoice, choose
from defecteval.data import Predictions
from defecteval.errors import InputError, UndefinedMeasureWarning, few
from defecteval.reading import ScoreFile

AT_THRESHOLD = ["mcc", "f1", "recall", "pf", "precision"]
BY_EFFORT = ["popt", "ce_20", "recall_at_20", "modules_at_20", "effort_to_20", "ifa"]
MEASURES = ["auc", *AT_THRESHOLD, "mcc_top_20", "threshold_share", "brier", *BY_EFFORT]
VIEWS = ["auc", "mcc_top_20", "popt"]  # in order, at equal flagged shares, and by effort
COMPARISON = [
    "model",
    "against",
    "measure",
    "releases",
    "difference",
    "low",
    "high",
    "test",
    "p",
    "verdict",
    "detectable",
]
SHARES = {"a": "wins", "b": "loses", "trade_off": "trades_off"}
# Under these names the baselines cannot be mistaken for a file's own models.
RIVALS = {"Size": "Size (no model)", "SizeChurn": "SizeChurn (no model)"}
BY_SIZE = {name: f"{name} (size only)" for name in ("ManualDown", "ManualUp", "ONE")}
BASELINES = RIVALS | BY_SIZE
CHANCE = "Chance (no model)"
OF_MODEL = ["technique", *RELEASE]


class Numbers:
    """`summary` has a row per model, `releases` one per model and release, and `results` one per run, baselines too."""

    def __init__(self, file: ScoreFile, *, pool: bool, ratio: float) -> None:
        self.file, self.kinds, self.pool, self.ratio = file, file.kinds, pool, ratio
        asked = [name for name in MEASURES if {"size", "line"} & set(file.columns) or name not in BY_EFFORT]
        with warnings.catch_warnings(action="ignore", category=UndefinedMeasureWarning):
            aucs = stats.means(de.measure(file, ["auc"], cache=False)).auc.sort_index()
            self.ranked = list(aucs.sort_values(ascending=False, kind="stable").index)
            predictions = _with_baselines(file, self.ranked[0])
            results = de.measure(predictions, asked, cache=False)
        self.runs, absent = predictions.runs, [name for name in MEASURES if name not in asked]
        self.results = results.assign(
            **dict.fromkeys(absent, np.nan), date=pd.to_datetime([r.date for r in self.runs])
        )
        self.means = stats.means(self.results, MEASURES).rename_axis("model")
        self.run_keys = [key for key in (*RELEASE, "training_set", "seed", "fold") if key in results]

    @cached_property
    def releases(self) -> pd.DataFrame:
        own = self._rows_of(*self.kinds)
        table = stats.release_means(own, MEASURES)
        table.insert(3, "date", own.groupby(OF_MODEL, sort=False).date.max().to_numpy())
        return table.rename(columns=dict(zip(OF_MODEL, ("model", "project", "release"), strict=True)))

    @cached_property
    def summary(self) -> pd.DataFrame:
        table = self.means.loc[list(self.kinds)]
        intervals = self.auc_intervals(*self.kinds).add_prefix("auc_")
        tested = self.releases.dropna(subset="auc").drop_duplicates(["project", "release"])
        how = (
            "over projects"
            if tested.project.nunique() > 1
            else "over releases"
            if len(tested) > 1
            else "DeLong"
        )
        intervals["interval"] = np.where(intervals.auc_low.isna(), "none", how)
        return table[["auc"]].join(intervals).join(table.drop(columns="auc"))

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """Each model against the one with the highest AUC."""
        best = self.ranked[0]
        table = self._against(best, [name for name in self.kinds if name != best and self.file.paired], "auc")
        shares = pd.DataFrame(
            [self._thresholds_won(name, best) for name in table.model], columns=list(SHARES.values())
        )
        return table.join(shares).drop(columns="measure").rename(columns={"difference": "auc_difference"})

    @cached_property
    def against_chance(self) -> pd.DataFrame:
        return self._against(CHANCE, self.ranked, "auc")

    @cached_property
    def against_size(self) -> pd.DataFrame:
        """In each view, every model against Size, and against SizeChurn if the file has the recent commits."""
        rivals = [name for name in RIVALS.values() if name in self.means.index]
        tables = [self._against(rival, self.ranked, *VIEWS) for rival in rivals]
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=COMPARISON)

    @cached_property
    def thresholds(self) -> dict[str, ThresholdChoice]:
        """For each model that has thresholds to choose among, the best first."""
        graded = [
            name for name in self.ranked if self.kinds[name] != "answers" and "line" not in self.file.columns
        ]
        choices = {name: choose(*self.runs_of(name), self.ratio) for name in graded if self.runs_of(name)[1]}
        return {
            name: each.on_scale(self.kinds[name], name in self.file.turned) for name, each in choices.items()
        }

    @cached_property
    def spread(self) -> pd.DataFrame:
        """The SD of AUC between releases, between seeds, and between the folds of one release and seed."""
        of_seed = self.results.assign(seed=self.results.get("seed", "")).groupby([*OF_MODEL, "seed"]).auc
        table = {
            "releases": self.releases.groupby("model").auc.std(),
            "seeds": of_seed.mean().groupby(OF_MODEL).std().groupby("technique").mean(),
            "folds": of_seed.std().groupby("technique").mean(),
        }
        return pd.DataFrame(table).loc[list(self.kinds)]

    def runs_of(self, model: str) -> tuple[pd.DataFrame, list[metrics.Scored]]:
        """A model's runs that hold both classes: their rows of `results`, and their scores."""
        if model not in self.means.index:
            raise InputError(f"There is no model {model!r}; there are {few(self.kinds)}.")
        rows = self._rows_of(model).dropna(subset="auc")
        return rows, [self.runs[at].scored for at in rows.index]

    def auc_intervals(self, *models: str) -> pd.DataFrame:
        return stats.summary(self._rows_of(*models), "auc").set_index("technique")[["low", "high"]]

    def better_than_random(self, model: str) -> np.ndarray | None:
        """The thresholds at which the model beats the random one; of several releases, in more than half."""
        rows, runs = self.runs_of(model)
        if not runs or runs[0].kind != "probabilities":
            return None
        weights = 1 / rows.groupby(RELEASE).auc.transform("size")
        return _held_by_most([metrics.better_than_random(run.y, run.score) for run in runs], list(weights))

    def share_by_chance(self, model: str) -> float:
        """The `threshold_share` that the model's scores would have with the labels shuffled."""
        rows, runs = self.runs_of(model)
        if not runs or runs[0].kind != "probabilities":
            return np.nan
        return float(rows.assign(share=list(map(_chance_share, runs))).groupby(RELEASE).share.mean().mean())

    def _rows_of(self, *models: str) -> pd.DataFrame:
        return self.results[self.results.technique.isin(models)]

    def _against(self, rival: str, models: list[str], *measures: str) -> pd.DataFrame:
        """For each measure, each model minus the rival, with Holm's p."""
        if not models:
            return pd.DataFrame(columns=COMPARISON)
        table = stats.compare(self._rows_of(rival, *models), measures, against=rival)
        order = pd.MultiIndex.from_product([measures, models], names=["measure", "model"])
        table = table.set_index(["measure", "technique"]).reindex(order)
        releases = self.releases.groupby("model")[list(measures)].count().unstack()
        table = table.assign(releases=releases, p=table.p_adjusted).reset_index()
        return table[table.verdict != "undefined"][COMPARISON].reset_index(drop=True)

    def _thresholds_won(self, model: str, rival: str) -> dict[str, float]:
        """The shares of thresholds at which the model wins, loses and trades off."""
        keys = self.run_keys
        both = pd.merge(*(self.runs_of(name)[0][keys].reset_index() for name in (model, rival)), on=keys)
        shares = []
        for row in both.itertuples():
            first, second = self.runs[row.index_x], self.runs[row.index_y]
            a, b = first.scored, second.scored
            if a.kind == b.kind == "probabilities" and np.array_equal(first.modules, second.modules):
                ranges = metrics.compare_thresholds(a.y, a.score, b.score)
                shares.append(
                    [row.test_project, row.test_release, *(metrics.coverage(ranges[s]) for s in SHARES)]
                )
        return dict(pd.DataFrame(shares, columns=[*RELEASE, *SHARES.values()]).groupby(RELEASE).mean().mean())


def _with_baselines(file: ScoreFile, model: str) -> Predictions:
    """The file's runs; then chance, and what needs no training, on the rows that a model scored."""
    has_sizes = "size" in file.columns and any(np.ptp(run.scored.size) for run in file.runs)
    own, runs = file.evaluations[file.evaluations.technique == model], list(file.runs)
    for run in (file.runs[at] for at in own.index):
        y, size = run.scored.y, run.scored.size
        scored = {CHANCE: metrics.Scored(y, np.zeros(len(y)), size, None, "unknown")}
        if has_sizes:
            for name, label in BY_SIZE.items():
                scored[label] = metrics.Scored(y, metrics.rank_by_size(name, size), size, kind="ranking")
            churn = {"Size": None} | ({} if run.commits is None else {"SizeChurn": run.commits})
            for name, commits in churn.items():
                score, threshold, risk = metrics.size_churn(size, commits)
                scored[RIVALS[name]] = metrics.Scored(y, score, size, threshold, "counts", order=risk)
        runs += [run._replace(scored=each) for each in scored.values()]
    added = own.loc[own.index.repeat(len(scored))].assign(technique=list(scored) * len(own))
    return Predictions(pd.concat([file.evaluations, added], ignore_index=True), runs, np.arange(len(runs)))


def _chance_share(run: metrics.Scored) -> float:
    """The share of thresholds at which the same scores would beat the random model with the labels shuffled."""
    curve, t = run.curve, (np.arange(2000) + 0.5) / 2000
    flagged, defective, clean = curve.at(t).tp + curve.at(t).fp, curve.n_defective, curve.n_clean
    tp = np.random.default_rng(0).hypergeometric(defective, clean, flagged)
    return float(((tp >= (1 - t) * defective) & (flagged - tp <= (1 - t) * clean)).mean())


def _held_by_most(ranges: list[np.ndarray], weights: list[float]) -> np.ndarray:
    """The thresholds that lie within more than half of the sets of ranges, by weight."""
    if len(ranges) == 1:
        return ranges[0]
    ends = np.concatenate([each.ravel() for each in ranges])
    steps = np.concatenate(
        [np.tile([weight, -weight], len(each)) for each, weight in zip(ranges, weights, strict=True)]
    )
    edges, at = np.unique(ends, return_inverse=True)
    most = np.bincount(at, steps, len(edges)).cumsum() > sum(weights) / 2 + 1e-9
    return np.asarray(edges[np.diff(most, prepend=False)].reshape(-1, 2))

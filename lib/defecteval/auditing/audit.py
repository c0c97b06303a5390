"""Measure each release of each model, and only then summarise."""

import math
from functools import cached_property
from html import escape
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from defecteval import stats
from defecteval.auditing import comparisons, verdict
from defecteval.auditing.runs import MEASURES, Key, Run, divide, has_tiny_folds, held_by_most, periods
from defecteval.data.predictions import Scored
from defecteval.errors import InputError
from defecteval.splits.buckets import Calendar

KINDS = ("probability", "percent", "logit", "ranking")
RELEASE = ["model", "project", "release"]


class Audit:
    """`summary` has a row per model, `releases` one per model and release, and `runs` one per seed and fold too."""

    def __init__(
        self, scored: Scored, *, threshold: float | None, scores: str | None, pool: bool, bucket: str
    ) -> None:
        self.scored, self.pool = scored, pool
        self.threshold_used = 0.5 if threshold is None else threshold
        self.kinds = _kinds(scored, scores)
        if threshold is not None and not 0 <= threshold <= 1 and "ranking" not in self.kinds.values():
            raise InputError(f"threshold is a probability and must lie in [0, 1], got {threshold!r}.")
        tables = dict(scored.models)
        self.columns = set(next(iter(tables.values())).columns)
        self.notes = list(scored.notes)
        dates = [rows.date.min() for rows in tables.values() if "date" in rows and rows.date.notna().any()]
        if dates and "release" not in self.columns and not pool:
            calendar = Calendar(bucket, min(dates))
            tables = {
                name: rows.assign(release=periods(rows.date, calendar)) for name, rows in tables.items()
            }
            self.notes.append(
                f"There is no release column, so each period of {bucket} counts as a release (--bucket, --pool)."
            )
        by = ["seed"] if pool else ["project", "release", "seed", "fold"]
        if not pool and any(map(has_tiny_folds, tables.values())):
            by.remove("fold")
            self.notes.append("The folds are too small to measure alone, so each release's folds are pooled.")
        # A ranking has no natural threshold, so it is only cut where one is asked for.
        cuts = {
            name: {"unknown": None, "ranking": threshold}.get(kind, self.threshold_used)
            for name, kind in self.kinds.items()
        }
        self.by_model = {
            name: {key: Run(part, self.kinds[name], cuts[name]) for key, part in divide(rows, by)}
            for name, rows in tables.items()
        }
        measured = [
            {"model": name, **key._asdict(), **run.measured()}
            for name, own in self.by_model.items()
            for key, run in own.items()
        ]
        self.runs = pd.DataFrame(measured).astype({"date": "datetime64[ns]"})

    @cached_property
    def releases(self) -> pd.DataFrame:
        how = {"date": "max", **dict.fromkeys(MEASURES, "mean")}
        return self.runs.groupby(RELEASE, sort=False).agg(how).reset_index()

    @cached_property
    def summary(self) -> pd.DataFrame:
        table = self.releases.groupby("model", sort=False)[MEASURES].mean()
        intervals = pd.DataFrame(
            map(self._auc_interval, table.index), table.index, ["auc_low", "auc_high", "interval"]
        )
        return table[["auc"]].join(intervals).join(table.drop(columns="auc"))

    @property
    def ranked(self) -> list[str]:
        """The models by falling AUC."""
        return list(self.summary.auc.sort_index().sort_values(ascending=False, kind="stable").index)

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """Each model against the one with the highest AUC, on the modules that both scored."""
        return comparisons.against(self.ranked[0], self.by_model)

    @cached_property
    def spread(self) -> pd.DataFrame:
        """The SD of AUC between releases, between seeds, and between the folds of one release and seed."""
        of_seed = self.runs.groupby([*RELEASE, "seed"]).auc
        table = {
            "releases": self.releases.groupby("model").auc.std(),
            "seeds": of_seed.mean().groupby(RELEASE).std().groupby("model").mean(),
            "folds": of_seed.std().groupby("model").mean(),
        }
        return pd.DataFrame(table).loc[self.summary.index]

    def better_than_random(self, model: str) -> np.ndarray | None:
        """The thresholds at which the model beats the random one; of several releases, in more than half."""
        if model not in self.by_model:
            raise InputError(f"There is no model {model!r}; there are {', '.join(self.by_model)}.")
        ranges = {key: run.ranges for key, run in self.by_model[model].items() if run.ranges is not None}
        if not ranges:
            return None
        runs_of = pd.Series([key[:2] for key in ranges]).value_counts().to_dict()
        return held_by_most(list(ranges.values()), [1 / runs_of[key[:2]] for key in ranges])

    def needs(self, section: str) -> str | None:
        """What is missing for the section "threshold", "effort", "comparison" or "time", if anything."""
        kinds = set(self.kinds.values())
        if section == "effort" and "size" not in self.columns:
            return "a size column, such as loc (--size)"
        if section in ("threshold", "effort") and kinds == {"unknown"}:
            return verdict.WHAT_SCORES
        if section == "threshold" and kinds <= {"ranking", "unknown"}:
            return "probabilities or logits: a ranking has no threshold"
        if section == "comparison" and len(self.kinds) < 2:
            return "a second score column"
        if section == "comparison" and self.comparisons.empty:
            return "a module column with the same ids, each once per release, for all models (--module)"
        if section == "time" and self.releases.date.nunique() < 2:
            return (
                "separate releases (leave out --pool)"
                if self.pool
                else "a date column with at least two releases or periods (--date)"
            )
        return None

    def to_dict(self) -> dict[str, Any]:
        """The numbers as plain values; undefined ones are None."""
        models = {}
        for name, row in self.summary.iterrows():
            own = self.releases[self.releases.model == name].drop(columns="model")
            models[name] = {
                **row,
                "scores": self.kinds[name],
                "better_than_random": self.better_than_random(name),
                "auc_sd": dict(self.spread.loc[name]),
                "releases": own.to_dict("records"),
            }
        needs = {
            section: need
            for section in ("threshold", "effort", "comparison", "time")
            if (need := self.needs(section))
        }
        return dict(
            _plain(
                {
                    "models": models,
                    "comparisons": self.comparisons.to_dict("records"),
                    "needs": needs,
                    "notes": verdict.notes(self),
                }
            )
        )

    def __repr__(self) -> str:
        return "\n".join(verdict.lines(self))

    def _repr_html_(self) -> str:
        return f'<pre class="tex2jax_ignore" style="white-space:pre-wrap">{escape(repr(self))}</pre>'

    def _auc_interval(self, model: str) -> tuple[float, float, str]:
        releases = self.releases[self.releases.model == model].dropna(subset="auc")
        if len(releases) > 1:
            unit = "project" if releases.project.nunique() > 1 else "release"
            _, low, high = stats.project_interval(releases.auc, releases[unit])
            return max(low, 0.0), min(high, 1.0), f"resampling {unit}s"
        runs = self.runs[self.runs.model == model].dropna(subset="auc_variance")
        if runs.empty:
            return math.nan, math.nan, "none"
        parts = [
            self.by_model[model][Key(*key)].rows for key in runs[list(Key._fields)].itertuples(index=False)
        ]
        # Further seeds on the same modules say nothing more about other modules; further folds do.
        distinct = runs.groupby("seed").modules.sum().max()
        if len(parts) > 1 and "id" in self.columns:
            distinct = min(distinct, pd.concat(parts).id.nunique())
        reach = NormalDist().inv_cdf(0.975) * math.sqrt(
            runs.auc_variance.mean() * min(1, runs.modules.mean() / distinct)
        )
        return max(releases.auc.iloc[0] - reach, 0.0), min(releases.auc.iloc[0] + reach, 1.0), "DeLong"


def _kinds(scored: Scored, declared: str | None) -> dict[str, str]:
    """`declared` is about the models whose scores leave [0, 1], or about all if none does."""
    if declared not in (None, *KINDS):
        raise InputError(f"scores must be one of {', '.join(KINDS)}; got {declared!r}.")
    outside = [name for name, rows in scored.models.items() if not rows.score.between(0, 1).all()]
    if outside and declared == "probability":
        raise InputError(
            f"The scores of {outside[0]!r} leave [0, 1], so they are no probabilities. Choose percent, "
            "logit or ranking."
        )
    if declared == "percent" and not all(scored.models[name].score.between(0, 100).all() for name in outside):
        raise InputError("Percentages must lie between 0 and 100. Choose logit or ranking.")
    meant = outside or (list(scored.models) if declared else [])
    return {name: (declared or "unknown") if name in meant else "probability" for name in scored.models}


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, np.ndarray):
        return value.tolist()
    if pd.isna(value):
        return None
    return (
        f"{value:%Y-%m-%d}"
        if isinstance(value, pd.Timestamp)
        else value.item()
        if isinstance(value, np.generic)
        else value
    )

"""Divide a model's predictions into runs (a release under one seed and fold), and measure each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from defecteval import metrics
from defecteval.metrics.inputs import quietly
from defecteval.splits.buckets import Calendar

AT_THRESHOLD = ["mcc", "f1", "recall", "pf", "precision"]
BY_EFFORT = ["popt", "ce_20", "recall_at_20", "modules_at_20", "ifa"]
MEASURES = ["auc", *AT_THRESHOLD, "threshold_share", *BY_EFFORT]
LEAST_FOLD = 10  # smaller folds, as in leave-one-out, cannot be measured alone


class Key(NamedTuple):
    project: str
    release: str
    seed: str
    fold: str

    @property
    def title(self) -> str:
        name = self.release if self.release.startswith(self.project) else f"{self.project} {self.release}"
        return name.strip() or "All modules"


@dataclass
class Run:
    rows: pd.DataFrame
    kind: str  # "probability", "percent", "logit", "ranking" or "unknown"
    threshold: float | None

    @cached_property
    def y(self) -> np.ndarray:
        return np.asarray(self.rows.defects.to_numpy() > 0)

    @cached_property
    def probability(self) -> np.ndarray | None:
        score = self.rows.score.to_numpy()
        if self.kind == "logit":
            return np.asarray(np.exp(-np.logaddexp(0, -score)))
        return {"probability": score, "percent": score / 100}.get(self.kind)

    @cached_property
    def by_effort(self) -> metrics.Predictions | None:
        if "size" not in self.rows or self.kind == "unknown":
            return None
        ranking = "risk" in self.rows or self.probability is None
        score = self.rows.get("risk", self.rows.score) if ranking else self.probability
        return metrics.Predictions(self.rows.defects, np.asarray(score), self.rows["size"], ranking=ranking)

    @cached_property
    def ranges(self) -> np.ndarray | None:
        if self.probability is None or self.y.all() or not self.y.any():
            return None
        return metrics.better_than_random(self.y, self.probability)

    def measured(self) -> dict[str, Any]:
        values: dict[str, Any] = dict.fromkeys(MEASURES, np.nan)
        with quietly():
            values["auc"], _, _, values["auc_variance"] = metrics.auc_interval(self.y, self.rows.score)
            # One class gives an MCC of 0 by convention, which would only drag the mean down.
            if not np.isnan(values["auc"]) and self.threshold is not None:
                score = self.rows.score if self.probability is None else self.probability
                matrix = metrics.confusion(self.y, score, threshold=self.threshold)
                values |= {name: getattr(matrix, name) for name in AT_THRESHOLD}
            if self.by_effort:
                values |= {name: metrics.lookup(name).compute(self.by_effort) for name in BY_EFFORT}
        if self.ranges is not None:
            values["threshold_share"] = metrics.coverage(self.ranges)
        date = self.rows.date.max() if "date" in self.rows else pd.NaT
        return {"date": date, "modules": len(self.y), "defective": int(self.y.sum()), **values}


def has_tiny_folds(rows: pd.DataFrame) -> bool:
    keys = [name for name in Key._fields if name in rows]
    return "fold" in rows and bool(rows.groupby(keys, observed=True).size().median() < LEAST_FOLD)


def periods(dates: pd.Series, calendar: Calendar) -> pd.Categorical:
    """The name of each date's bucket, to stand for a release."""
    known = dates.notna().to_numpy()
    numbers, codes = np.unique(calendar.number(dates.to_numpy()[known]), return_inverse=True)
    all_codes = np.full(len(dates), len(numbers))
    all_codes[known] = codes
    return pd.Categorical.from_codes(
        all_codes, [*(f"from {calendar.start(n):%Y-%m-%d}" for n in numbers), "undated"]
    )


def divide(rows: pd.DataFrame, by: list[str]) -> Iterator[tuple[Key, pd.DataFrame]]:
    """The rows by those of the key's fields that are in `by` and in the table."""
    present = [name for name in by if name in rows]
    for values, part in rows.groupby(present, observed=True) if present else [((), rows)]:
        yield Key(**dict.fromkeys(Key._fields, "") | dict(zip(present, values, strict=True))), part


def held_by_most(ranges: list[np.ndarray], weights: list[float]) -> np.ndarray:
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

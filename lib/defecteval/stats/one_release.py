"""Evidence from the modules alone, for when there is a single release."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from defecteval.metrics import Scored, lookup
from defecteval.metrics.inputs import quietly
from defecteval.metrics.roc import delong_variance, interval_of
from defecteval.metrics.table import find
from defecteval.stats import pairing
from defecteval.stats.pairing import RELEASE, present
from defecteval.stats.sampling import sampling_variance

GROUPS = 20
MOST_RESAMPLED = 20_000  # modules; beyond that even a cautious formula gives a narrow interval
MOST_COUPLES = 30  # of runs; more seeds and training sets score the same modules again


class Runs(dict[str, Any]):
    """The scores behind a table of results, for its `attrs`. They go along when it is filtered.

    pandas copies `attrs` at every step and writes them to Parquet, so this is never copied, and is empty as a
    dictionary.
    """

    def __init__(self, results: pd.DataFrame, runs: Sequence[Any], run_of: np.ndarray) -> None:
        keys = ["technique", *RELEASE, "training_set", "seed", "fold", "tp", "fp"]
        self.labels, self.runs, self.run_of = results[present(keys, results)], runs, run_of

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def of(self, rows: pd.DataFrame) -> list[Any]:
        """Each row's run, or None if it came from elsewhere."""
        return [self._by_key.get(key) for key in self._keys(rows.reindex(columns=self.labels.columns))]

    @cached_property
    def _by_key(self) -> dict[tuple[Any, ...], Any]:
        return {key: self.runs[at] for key, at in zip(self._keys(self.labels), self.run_of, strict=True)}

    @staticmethod
    def _keys(rows: pd.DataFrame) -> list[tuple[Any, ...]]:
        return list(map(tuple, rows.to_numpy(object, na_value=None)))


def variance_of_auc(rows: pd.DataFrame, runs: Any) -> float | None:
    """DeLong's, for one technique's rows on one release; None without their scores."""
    if not isinstance(runs, Runs) or not all(own := runs.of(rows[rows.auc.notna()])):
        return None
    with quietly():
        each = [max(interval_of(run.scored.curve).variance, _least_auc_variance(run.scored)) for run in own]
    return float(pd.Series(each, dtype=float).mean() / _folds(rows))


def variance_of_difference(
    rows: pd.DataFrame, runs: Any, measure: str, couple: tuple[Any, Any], among: str
) -> tuple[float, str]:
    """The variance of the first's value minus the second's on one release, and the name of the test."""
    found = find(measure)
    scores = _on_the_same_modules(rows, runs, couple, among) if found and isinstance(runs, Runs) else []
    is_auc = found is not None and found.name == "auc"
    if scores and (is_auc or len(scores[0][0]) <= MOST_RESAMPLED):
        error = pd.Series([_error(measure, *each) for each in scores]).median()
        return error**2 / _folds(rows), "DeLong" if is_auc else "over modules"
    # The counts do not say whether the two err on the same modules, so take it that they never do.
    return sampling_variance(rows, measure, among)[list(couple)].sum() or np.nan, "over modules, unpaired"


def _folds(rows: pd.DataFrame) -> int:
    """Seeds score the same modules again and add no evidence, while folds share them out."""
    return max(rows.fold.nunique(), 1) if "fold" in rows else 1


def _on_the_same_modules(
    rows: pd.DataFrame, runs: Runs, couple: tuple[Any, Any], among: str
) -> list[tuple[Scored, Scored]]:
    own = runs.of(rows)
    table = pd.DataFrame({"work": pairing.work(rows, among), "seed": np.asarray(rows.get("seed", 0))})
    table["run"] = list(map(id, own))
    first, second = (table[rows[among].to_numpy() == name].drop_duplicates().reset_index() for name in couple)
    both = first.merge(second, on="work")
    if (same_seed := both.seed_x == both.seed_y).any():
        both = both[same_seed]
    chosen = both.sort_values(["seed_x", "seed_y", "work"])[:MOST_COUPLES]
    couples = [(own[a], own[b]) for a, b in zip(chosen.index_x, chosen.index_y, strict=True)]
    return [(a.scored, b.scored) for a, b in couples if a and b and np.array_equal(a.modules, b.modules)]


def _error(measure: str, a: Scored, b: Scored) -> float:
    """The standard error of one model's value minus another's on the same modules: DeLong's for AUC, and otherwise
    that of a jackknife which leaves out a twentieth of the modules at a time."""
    labels = np.asarray(a.y) > 0
    if min(labels.sum(), (~labels).sum()) < 2:
        return np.nan
    if lookup(measure).name == "auc":
        gaps = a.placements - b.placements
        return math.sqrt(max(delong_variance(labels, gaps), _least_auc_variance(a) * gaps.any()))
    # Dealt from sorted rows, so that the order of the file does not matter.
    group = np.empty(len(a), int)
    group[np.lexsort((a.y if a.size is None else a.size, b.score, a.score, a.y))] = (
        np.random.default_rng(0).permutation(len(a)) % GROUPS
    )
    value = lookup(measure).of
    with quietly():
        without = pd.Series(
            [value(a.take(group != each)) - value(b.take(group != each)) for each in range(GROUPS)]
        )
    # The last factor turns the normal interval into Student's.
    return math.sqrt((GROUPS - 1) * without.var(ddof=0)) * 2.093 / 1.96


def _least_auc_variance(run: Scored) -> float:
    """DeLong's variance is 0 for a perfect order, however few the modules. With few it must be at least that
    of chance."""
    defective, clean = run.curve.n_defective, run.curve.n_clean
    return (defective + clean + 1) / (12 * defective * clean) if min(defective, clean) < 10 else 0.0

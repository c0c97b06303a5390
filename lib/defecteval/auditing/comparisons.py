"""Compare two models on the modules that both scored."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from defecteval import metrics, stats
from defecteval.auditing.runs import Key, Run
from defecteval.errors import InputError
from defecteval.metrics.inputs import quietly

COLUMNS = ["model", "against", "releases", "auc_difference", "test", "p", "wins", "loses", "trades_off"]


def against(best: str, by_model: Mapping[str, Mapping[Key, Run]]) -> pd.DataFrame:
    """Per other model: the difference in AUC, its Holm-corrected p, and the shares of thresholds won and lost."""
    rows = []
    for name, own in by_model.items():
        shared = [key for key in own if key in by_model[best] and name != best]
        runs = [
            {**key._asdict(), **found}
            for key in shared
            if (found := _compare(own[key], by_model[best][key], (name, best)))
        ]
        if runs:
            rows.append((name, best, *_summarise(pd.DataFrame(runs))))
    table = pd.DataFrame(rows, columns=COLUMNS)
    ordered = table.p.dropna().astype(float).sort_values()
    return table.assign(p=(ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1))


def _compare(a: Run, b: Run, names: tuple[str, str]) -> dict[str, Any] | None:
    if "module" not in a.rows:
        return None
    ids_a, ids_b = pd.Index(a.rows.module), pd.Index(b.rows.module)
    if not (ids_a.is_unique and ids_b.is_unique):
        return None
    in_b = np.arange(len(ids_a)) if ids_a.equals(ids_b) else ids_b.get_indexer(ids_a)
    in_a = np.flatnonzero(in_b >= 0)
    in_b, y = in_b[in_a], a.y[in_a]
    if (y != b.y[in_b]).any():
        raise InputError(
            f"{names[0]!r} and {names[1]!r} give different truths for the same module. Check the ids "
            "(--module) and releases."
        )
    if y.all() or not y.any():
        return None
    score_a, score_b = a.rows.score.to_numpy()[in_a], b.rows.score.to_numpy()[in_b]
    with quietly():
        difference, _, p = metrics.delong_test(y, score_a, score_b)
    if np.isnan(difference):
        difference = metrics.auc(y, score_a) - metrics.auc(y, score_b)
    found = {"difference": difference, "p": p, "a": np.nan, "b": np.nan, "trade_off": np.nan}
    if a.probability is not None and b.probability is not None:
        ranges = metrics.compare_thresholds(y, a.probability[in_a], b.probability[in_b])
        found |= {state: metrics.coverage(ranges[state]) for state in ("a", "b", "trade_off")}
    return found


def _summarise(runs: pd.DataFrame) -> tuple[Any, ...]:
    releases = runs.groupby(["project", "release"])[["difference", "a", "b", "trade_off"]].mean()
    if len(releases) == 1:
        # Seeds and folds are no new evidence, so one release gets the p of its typical run.
        test, p = "DeLong" if len(runs) == 1 else "DeLong, median over runs", runs.p.median()
    else:
        projects = releases.difference.groupby("project").mean()
        unit, gaps = ("projects", projects) if len(projects) > 1 else ("releases", releases.difference)
        test, p = f"signed-rank over {len(gaps)} {unit}", stats.signed_rank(gaps, 0 * gaps)
        test += ", too few to reach 0.05" * (len(gaps) < 6)
    means = releases.mean()
    return len(releases), means.difference, test, p, means.a, means.b, means.trade_off

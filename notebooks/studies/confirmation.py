"""The tests of docs/protocol.md. Each takes results, and gives its claims with an interval and a predicted range."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import defecteval as de
from studies import field
from studies.resampling import jackknife

MARGIN = 0.02
RELEASE = ["test_project", "test_release"]
Claims = dict[str, dict[str, float]]


def claim(found: Sequence[float], above: float = -np.inf, below: float = np.inf) -> dict[str, float]:
    """`found` starts with a value and its interval. The prediction is that the truth lies between the two bounds."""
    return dict(zip(("found", "low", "high"), found, strict=False)) | {"above": above, "below": below}


def judged(claims: Claims) -> pd.DataFrame:
    table = pd.DataFrame.from_dict(claims, orient="index").rename_axis("claim")
    is_inside = (table.low > table.above) & (table.high < table.below)
    is_outside = (table.high < table.above) | (table.low > table.below)
    return table.assign(verdict=np.select([is_inside, is_outside], ["confirmed", "refuted"], "open"))


def verdict_of(verdicts: pd.Series) -> str:
    """A prediction needs all its claims."""
    return (
        "refuted" if (verdicts == "refuted").any() else "open" if (verdicts == "open").any() else "confirmed"
    )


def over_projects(values: pd.Series, sampling: Any = 0.0) -> Sequence[float]:
    return de.stats.estimate(values, values.index.get_level_values("test_project"), sampling)


def instability(results: pd.DataFrame) -> Claims:
    def median_sds(table: pd.DataFrame) -> pd.Series:
        sd = de.stats.stability(table, ["f1", "auc"]).groupby("measure").sd.median()
        return pd.Series({"f1": sd.f1, "excess": sd.f1 - sd.auc})

    found = jackknife(median_sds, results)
    return {
        "median SD of the F-score": claim(found.f1, above=0.05),
        "that, minus the median SD of AUC": claim(found.excess, above=0),
    }


def the_past(results: pd.DataFrame) -> Claims:
    measures = ["f1", "auc", "mcc", "g"]
    values = results.pivot_table(measures, [*RELEASE, "technique"], "design").dropna().groupby(RELEASE).mean()
    lower = values.xs("the past", axis=1, level="design") - values.xs("any date", axis=1, level="design")
    return {
        "the past minus any date, over four measures": claim(over_projects(lower.mean(axis=1)), below=0),
        "the past minus as much from any date, in AUC": claim(
            over_projects(values.auc["the past"] - values.auc["twin"]), -MARGIN, MARGIN
        ),
    }


def ageing(results: pd.DataFrame) -> Claims:
    values = results.pivot_table(["auc", "age"], RELEASE, "configuration").dropna()
    loss = (values.auc.recent - values.auc.old) / (values.age.old - values.age.recent)
    return {"AUC lost for a year of age": claim(over_projects(loss), below=0.01)}


def thresholds(models: pd.DataFrame) -> Claims:
    def share(flags: pd.Series) -> Sequence[float]:
        p = (flags.sum() + 1) / (len(flags) + 2)  # so that a share of 0 still has an interval
        return over_projects(flags.astype(float), p * (1 - p))

    excellent = models[models.auc >= 0.8].set_index(RELEASE)
    return {
        "share of excellent models that always beat random": claim(share(excellent.passes), below=0.1),
        "share of the others worth using": claim(share(excellent.worth_using[~excellent.passes]), above=0.5),
    }


def largest_lead(results: pd.DataFrame, formula: str, views: Sequence[str]) -> Claims:
    """All must be below the margin, which needs no adjustment. That any is above it needs Bonferroni's."""
    claims = {}
    for view in views:
        tests = field.against(results, formula, view)
        widening = stats.t.ppf(1 - 0.025 / (len(tests) * len(views)), tests.n - 1) / stats.t.ppf(
            0.975, tests.n - 1
        )
        low = tests.difference - widening * (tests.difference - tests.low)
        found = tests.difference.max(), low.max(), tests.high.max()
        claims[f"largest lead over {formula} in {de.plots.axis_label(view)}"] = claim(found, below=MARGIN)
    return claims


def over_size(results: pd.DataFrame) -> Claims:
    return largest_lead(results, "Size", ["auc"])


def churn_helps(results: pd.DataFrame) -> Claims:
    tests = de.stats.compare(results, list(field.VIEWS), technique="SizeChurn", against="Size")
    return {
        f"SizeChurn minus Size in {de.plots.axis_label(row.measure)}": claim(
            (row.difference, row.low, row.high), 0
        )
        for row in tests.itertuples()
    }


def over_size_churn(results: pd.DataFrame) -> Claims:
    return largest_lead(results, "SizeChurn", ["auc", "mcc_top_20", "popt"])


def learner_or_treatment(results: pd.DataFrame) -> Claims:
    def excess(values: pd.DataFrame) -> float:
        return np.subtract(*field.effect_of_a_swap(values.mean()))

    return {
        f"effect of the learner minus that of the treatment, in {de.plots.axis_label(view)}": claim(
            jackknife(excess, de.stats.side_by_side(results, view)), above=0
        )
        for view in ("auc", "mcc_top_20")
    }

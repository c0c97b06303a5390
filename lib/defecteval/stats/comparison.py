"""Compare techniques on the evaluations that they share."""

from collections.abc import Sequence
from itertools import combinations, permutations

import numpy as np
import pandas as pd

from defecteval.errors import InputError
from defecteval.stats.averages import direction, measure_columns, release_means, side_by_side
from defecteval.stats.inference import benjamini_hochberg, cliffs_delta, project_interval, signed_rank
from defecteval.stats.ranks import DECIMALS


def summary(results: pd.DataFrame, measures: str | Sequence[str] | None = None) -> pd.DataFrame:
    """Per measure and technique: the `mean` over test releases, and `low` and `high` from resampling projects."""
    names = measure_columns(results, measures)
    techniques = list(release_means(results, names).groupby("technique", sort=False, observed=True))
    rows = [
        (name, technique, *project_interval(own[name], own.test_project))
        for name in names
        for technique, own in techniques
    ]
    return pd.DataFrame(rows, columns=["measure", "technique", "mean", "low", "high"])


def compare(
    results: pd.DataFrame,
    measures: str | Sequence[str] | None = None,
    *,
    technique: str | None = None,
    against: str | None = None,
    per: str | None = None,
    by: str | None = None,
    level: float = 0.10,
) -> pd.DataFrame:
    """Paired signed-rank tests with Cliff's delta: of every couple, or those with one `technique` or `against` one.

    The paired values are means `per` test "project", "release" or "pair". The default is the project unless there
    is only one: releases resemble each other and pairs overlap, so their p-values flatter. Under five projects
    nothing is significant. `by` names a column whose groups are tested separately. A measure's tests are one
    Benjamini-Hochberg family, and `outcome` is a win or loss if the adjusted p is below `level`.
    `difference` is the mean over test releases, with an interval from resampling whole projects.
    """
    names = list(results.technique.unique())
    if unknown := {technique, against} - {None, *names}:
        raise InputError(f"There is no technique {unknown.pop()!r} among {', '.join(map(str, names))}.")
    every = permutations(names, 2) if technique or against else combinations(names, 2)
    couples = [(a, b) for a, b in every if technique in (None, a) and against in (None, b)]
    if not couples:
        raise InputError("A comparison needs at least two techniques.")
    groups = (
        [({by: key}, group) for key, group in results.groupby(by, sort=False, observed=True)]
        if by
        else [({}, results)]
    )
    rows = []
    for measure in measure_columns(results, measures):
        for label, group in groups:
            for couple in couples:
                both = group[group.technique.isin(couple)]
                if both.technique.nunique() == 2:
                    unit = per or ("project" if both.test_project.nunique() > 1 else "release")
                    tested = {"measure": measure, **label, "technique": couple[0], "against": couple[1]}
                    rows.append(tested | _test(both, measure, couple[0], couple[1], unit))
    table = pd.DataFrame(rows)
    table.insert(
        table.columns.get_loc("p") + 1, "p_adjusted", table.groupby("measure").p.transform(benjamini_hochberg)
    )
    table["outcome"] = table.outcome.where(table.p_adjusted < level, "tie")
    return table


def _test(both: pd.DataFrame, measure: str, first: str, second: str, per: str) -> dict[str, object]:
    releases = side_by_side(both, measure)
    units = releases if per == "release" else side_by_side(both, measure, per=per)
    gap = project_interval(
        releases[first] - releases[second], releases.index.get_level_values("test_project")
    )
    effect = cliffs_delta(units[first], units[second])
    differences = (units[first] - units[second]).round(DECIMALS)
    lead = (np.sign(differences) * differences[differences != 0].abs().rank()).sum() * direction(measure)
    return {
        "n": len(units),
        "difference": gap.mean,
        "low": gap.low,
        "high": gap.high,
        "p": signed_rank(units[first], units[second]),
        "delta": effect.delta,
        "delta_low": effect.low,
        "delta_high": effect.high,
        "effect": effect.size,
        "outcome": "win" if lead > 0 else "loss",
    }


def win_tie_loss(comparison: pd.DataFrame) -> pd.DataFrame:
    """The outcomes of `compare`, counted per measure and couple of techniques."""
    counts = {outcome: comparison.outcome == outcome for outcome in ("win", "tie", "loss")}
    keys = ["measure", "technique", "against"]
    return comparison[keys].assign(**counts).groupby(keys, sort=False).sum().reset_index()

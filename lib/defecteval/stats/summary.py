"""Each technique's level, with its interval."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from defecteval.metrics.table import find
from defecteval.stats import one_release
from defecteval.stats.averages import independent_unit, means, measure_columns, release_means
from defecteval.stats.intervals import estimate
from defecteval.stats.pairing import RELEASE
from defecteval.stats.sampling import sampling_variance


def summary(
    results: pd.DataFrame, measures: str | Sequence[str] | None = None, *, among: str = "technique"
) -> pd.DataFrame:
    """Each technique's mean over the test releases, with a 95% interval.

    The interval is over projects (of a single project, over its releases), and never narrower than the sampling of the
    modules allows.

    Parameters
    ----------
    results, measures, among
        As in `compare`.

    Returns
    -------
    DataFrame
        A row per measure and technique: the `mean`, and its interval from `low` to `high`. `projects` counts those
        tested, and `train_modules` is the size of the median training set. With several seeds, `seeds` counts them and
        `seed_sd` is the SD of the mean from seed to seed.
    """
    names = measure_columns(results, measures)
    table = pd.DataFrame(
        [row for name in names for row in _levels(results, name, among)],
        columns=["measure", among, "mean", "low", "high", "projects"],
    )
    if "train_modules" in results:
        sizes = results.groupby(among, observed=True).train_modules.quantile(0.5, interpolation="lower")
        table["train_modules"] = table[among].map(sizes)
    if "seed" in results and among != "seed" and results.seed.nunique() > 1:
        of_seed = results.groupby("seed", dropna=False, observed=True)
        by_seed = pd.concat(means(own, names, among=among) for _, own in of_seed).melt(
            var_name="measure", ignore_index=False
        )
        spread = by_seed.groupby(["measure", among], observed=True).value.agg(seeds="count", seed_sd="std")
        table = table.join(spread, on=["measure", among])
    return table


def _levels(results: pd.DataFrame, measure: str, among: str) -> list[tuple[object, ...]]:
    values = release_means(results, measure, among=among).set_index([among, *RELEASE])[measure]
    variances, bounds = sampling_variance(results, measure, among), getattr(find(measure), "bounds", None)
    rows: list[tuple[object, ...]] = []
    for name, own in values.groupby(among, sort=False, observed=True):
        releases = own.dropna().index.to_frame()
        variance = variances.reindex(releases.index)
        if len(releases) == 1 and measure == "auc":
            exact = one_release.variance_of_auc(results[results[among] == name], results.attrs.get("runs"))
            variance = variance if exact is None else exact
        units = releases.test_project if independent_unit(releases) == "project" else np.arange(len(releases))
        mean, low, high, _, _ = estimate(own.dropna(), units, variance)
        low, high = np.clip([low, high], *bounds or (-np.inf, np.inf))
        rows.append((measure, name, mean, low, high, releases.test_project.nunique()))
    return rows

"""The placebo, against worked examples and slow obvious versions."""

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT

import defecteval as de
from studies import placebo


@pytest.mark.parametrize("seed", range(3))
def test_a_shuffle_swaps_the_projects_centres_and_keeps_their_spacing(seed):
    corpus = de.simulate(n_projects=8, n_modules=10, seed=seed)
    real, moved = (
        each.table().set_index("release").sort_index().groupby("project").date
        for each in (corpus, placebo.shuffled(corpus, np.random.default_rng(seed)))
    )
    assert not real.mean().equals(moved.mean())
    assert np.abs(np.sort(real.mean()) - np.sort(moved.mean())).max() <= np.timedelta64(1, "D")
    assert (real.diff().dropna() - moved.diff().dropna()).abs().max() <= pd.Timedelta(days=1)


@pytest.mark.parametrize(
    ("values", "p"), [([9, 1, 2, 3, 4], 0.2), ([3, 1, 2, 4, 5], 1), ([1, 5, 2, 3, 4], 0.4)]
)
def test_the_placebo_s_p_counts_the_datings_as_far_from_the_median_as_the_real_one(values, p):
    assert placebo.p_value(pd.Series(values)) == pytest.approx(p)


def test_the_first_dating_is_the_real_study():
    corpus, learner = de.simulate(n_projects=6, n_modules=60), {"Logistic": de.technique("Logistic")}
    found = placebo.under_each_dating(corpus, learner, 2, 0, "1Y", 1, cache=False).query("dating == 0")
    splits = de.splits.time_aware(corpus, "II", bucket="1Y", gap=1)
    real = de.stats.stability(de.evaluate(splits, learner, measures=["f1", "auc"], cache=False))
    np.testing.assert_allclose(found[["mean", "sd"]], real[["mean", "sd"]])


def test_on_simulated_corpora_the_placebo_fires_rarely_without_drift_and_usually_with_it():
    trials = pd.read_parquet(ROOT / "results/22_is_it_time/placebo_soundness.parquet")
    without, with_drift = (trials["mean AUC"] <= 0.05).groupby(trials.drift).mean()
    assert without <= 0.1
    assert with_drift >= 0.75

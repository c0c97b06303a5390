"""The test for an effect of the training data's age."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from helpers import ROOT

import defecteval as de
from studies import age


def test_the_slope_is_that_of_least_squares_within_each_test_release():
    releases = de.simulate(n_modules=10).table().set_index("release")
    years, rng = age.in_years(releases.date).to_numpy(), np.random.default_rng(0)
    ages = years[None, :] - years[:, None]
    noise = rng.normal(size=len(years)) + 0.01 * rng.normal(size=ages.shape)
    other_project = releases.project.to_numpy()[:, None] != releases.project.to_numpy()
    auc = pd.DataFrame(
        np.where(other_project, noise - 0.02 * np.abs(ages), np.nan), releases.index, releases.index
    )
    rows = pd.DataFrame(
        {"auc": auc.to_numpy().ravel(), "age": ages.ravel(), "test": np.tile(releases.index, len(years))}
    )
    found = age.age_effect(auc, releases, shuffles=199)
    assert found.slope == pytest.approx(
        smf.ols("auc ~ age + C(test)", rows[rows.age > 0].dropna()).fit().params.age
    )
    assert found.p < 0.05 and found.low < -0.02 < found.high


def test_it_is_sound_on_the_recorded_simulations():
    trials = pd.read_parquet(ROOT / "results" / "22_is_it_time" / "simulated_soundness.parquet")
    assert trials.groupby("drift").size().tolist() == [100, 100, 100]
    without, _, planted = (trials.p <= 0.05).groupby(trials.drift).mean()
    assert without <= 0.10 and planted >= 0.80
    assert age.simulated_effect(
        trials.drift.iloc[-1], 99, n_projects=14, n_releases=3
    ).slope == pytest.approx(trials.slope.iloc[-1], abs=1e-6)

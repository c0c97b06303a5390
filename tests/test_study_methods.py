"""The placebo and the learning curves' intervals, against worked examples and slow obvious versions."""

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT
from scipy import stats

import defecteval as de
from studies import curves, placebo, time_aware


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


@pytest.mark.parametrize("seed", range(3))
def test_the_interval_over_both_sides_is_a_jackknife_that_drops_a_project_everywhere(seed):
    rng, projects = np.random.default_rng(seed), list("abcdefgh")
    rows = [
        (test, f"{test}-{release}", "\n".join(train), rng.normal())
        for at, test in enumerate(projects[4:], 4)
        for release in range(1 + at % 2)
        for train in curves.draws(projects[:at], 2, 100, rng)
    ]
    gaps = pd.DataFrame(rows, columns=["test_project", "test_release", "trained_on", "gap"])

    def mean(own):
        return own.groupby("test_release").gap.mean().mean()

    without = np.array(
        [mean(gaps[(gaps.test_project != name) & ~gaps.trained_on.str.contains(name)]) for name in projects]
    )
    error = np.sqrt(7 / 8 * ((without - mean(gaps)) ** 2).sum())
    expected = mean(gaps), stats.t(3).ppf(0.975) * error, 2 * stats.t(3).sf(abs(mean(gaps)) / error)
    assert curves.over_both_sides(gaps) == pytest.approx(expected)


def test_every_point_of_a_curve_tests_the_same_releases_and_never_trains_on_the_test_project():
    corpus = de.simulate(n_projects=8, n_modules=60)
    results = curves.experiment(corpus, {"Logistic": de.technique("Logistic")}, [1, 2], 3, "6M", 1, 0)
    assert results.groupby("configuration").test_release.agg(frozenset).nunique() == 1
    trained_on = results.trained_on.str.split("\n")
    assert not any(test in train for test, train in zip(results.test_project, trained_on, strict=True))
    assert set(trained_on[results.configuration == "2"].map(len)) == {2}


def test_the_sd_by_training_size_is_taken_within_each_quarter_of_the_pairs():
    sizes, spreads = [10, 11, 20, 21, 30, 31, 40, 41], [0.0, 0.4, 0.0, 0.3, 0.0, 0.2, 0.0, 0.1]
    pairs = pd.DataFrame({"split": range(8), "train_modules": sizes, "f1": spreads})
    pairs = pairs.assign(technique="Ma12", configuration="CC", window=1)
    table = time_aware.sd_by_training_size(pd.concat([pairs, pairs.assign(configuration="II", f1=1.0)]))
    assert list(table.index) == ["10 to 11", "20 to 21", "30 to 31", "40 to 41"]
    assert table.Ma12.tolist() == pytest.approx(np.array([0.4, 0.3, 0.2, 0.1]) / np.sqrt(2))

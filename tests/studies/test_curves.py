"""The learning curves' intervals, against worked examples and slow obvious versions."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import defecteval as de
from studies import curves, time_aware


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

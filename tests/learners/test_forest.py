import numpy as np
import pytest
from helpers import r_case
from simulations.r_cases import CASES
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from defecteval.learners import ForestClassifier, loo_forest


def test_forest_is_near_rs_true_leave_one_out(r_cases):
    gaps = [
        np.abs(loo_forest(release.X, release.y) - (r.rf_loo_seed1 + r.rf_loo_seed2) / 2).mean()
        for release, r in r_cases.values()
        if "rf_loo_seed1" in r
    ]
    assert len(gaps) == 4 and max(gaps) < 0.02


def test_forest_agrees_with_one_plain_forest_per_module():
    rng = np.random.default_rng(0)
    X = rng.integers(0, 12, (14, 1)).astype(float)
    y = rng.random(14) < X[:, 0] / 12

    def vote(row):
        drawn = rng.choice(np.delete(np.arange(14), row), 13)
        tree = DecisionTreeClassifier().fit(X[drawn], y[drawn])
        return np.sign(tree.predict_proba(X[[row]])[0] @ tree.classes_ - 0.5) / 2 + 0.5

    plain = [np.mean([vote(row) for _ in range(150)]) for row in range(14)]
    assert np.abs(loo_forest(X, y) - plain).mean() < 0.03


def test_the_forest_is_seeded_and_counts_exactly_its_trees(small):
    X, y = small.releases[0].X, small.releases[0].y
    first, again, other = (loo_forest(X, y, 7, seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    assert np.allclose(first * 14, (first * 14).round()) and first.max() <= 1


@pytest.mark.parametrize("weighted", [False, True])
def test_the_forest_differs_from_scikit_learns_no_more_than_that_from_itself(weighted, sides):
    train, test = sides
    weights = 1 + 4.0 * train.y if weighted else None
    forests = [
        ForestClassifier(400, random_state=0),
        *(RandomForestClassifier(400, random_state=n) for n in (0, 1)),
    ]
    ours, first, second = (
        each.fit(train.X, train.y, weights).predict_proba(test.X)[:, 1] for each in forests
    )
    assert np.abs(ours - first).mean() < 1.6 * np.abs(second - first).mean()


def test_the_forests_leaves_are_no_smaller_than_asked():
    X = np.arange(40.0)[:, None]
    scores = (
        ForestClassifier(1, min_samples_leaf=20, random_state=0).fit(X, np.arange(40) % 2).predict_proba(X)
    )
    assert len(np.unique(scores[:, 1])) <= 2


@pytest.mark.parametrize("case", CASES)
def test_forest_is_near_rs_true_leave_one_out_on_simulated_releases(case):
    X, y, r = r_case(case)
    assert np.abs(loo_forest(X, y) - (r.rf_loo_seed1 + r.rf_loo_seed2) / 2).mean() < 0.02

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

import defecteval as de
from defecteval.learners import loo_forest, loo_logistic


@pytest.mark.parametrize("seed", range(8))
def test_a_modules_own_label_never_changes_its_score(seed):
    rng = np.random.default_rng(seed)
    X = rng.poisson(4, (rng.choice([9, 25, 60]), rng.choice([1, 3, 5]))).astype(float)
    y = X[:, 0] + rng.normal(scale=rng.choice([0.01, 2]), size=len(X)) > 4.5
    forest, logistic = loo_forest(X, y, 40), loo_logistic(X, y)
    for row in range(len(y)):
        flipped = y ^ (np.arange(len(y)) == row)
        assert loo_forest(X, flipped, 40)[row] == forest[row]
        assert loo_logistic(X, flipped)[row] == pytest.approx(logistic[row], abs=1e-7)


def test_many_models_at_once_equal_the_single_calls(small):
    release, sets = small.releases[0], [("loc", "cbo"), ("WMC",)]
    found = de.leave_one_out(
        [release], {"lr": "logistic", "rf": "forest", "nb": GaussianNB()}, sets, n_trees=20
    )
    runs = found.evaluations.assign(scores=[run.scored.score for run in found.runs])
    runs = runs.set_index(["learner", "metrics"]).scores
    X = release.with_metrics(sets[0]).X
    assert np.array_equal(runs["lr", "loc+cbo"], loo_logistic(X, release.y))
    assert np.array_equal(runs["rf", "loc+cbo"], loo_forest(X, release.y, 20))
    assert runs["nb", "loc+cbo"][0] == pytest.approx(
        GaussianNB().fit(X[1:], release.y[1:]).predict_proba(X[:1])[0, 1]
    )


def test_its_predictions_are_measured_compared_and_audited_like_any_others(small):
    release = small.releases[0]
    predictions = de.leave_one_out(
        [release], {"lr": "logistic", "rf": "forest"}, [["loc", "cbo"]], n_trees=50
    )
    results, X = de.measure(predictions, ["auc", "popt"]), release.with_metrics(["loc", "cbo"]).X
    lr, rf = loo_logistic(X, release.y), loo_forest(X, release.y, 50)
    assert results.auc.tolist() == [de.metrics.auc(release.y, scores) for scores in (lr, rf)]
    p = de.metrics.delong_test(release.y, lr, rf).p
    assert de.stats.compare(results, "auc").p[0] == pytest.approx(p)
    assert de.audit(predictions.scores()).comparisons.p[0] == pytest.approx(p)

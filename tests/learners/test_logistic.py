import numpy as np
import pytest
import statsmodels.api as sm
from helpers import r_case, z
from simulations.r_cases import CASES
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import defecteval as de
from defecteval.learners import LogisticClassifier, LogLogistic, loo_logistic, loo_logistic_folds


def test_logistic_equals_r_on_converged_folds_and_is_finite_on_the_rest(r_cases):
    assert len(r_cases) == 11
    for release, r in r_cases.values():
        scores, separable = loo_logistic_folds(release.X, release.y)
        assert np.abs(scores - r.glm_loo)[r.glm_converged == 1].max() < 1e-6
        assert ((scores >= 0) & (scores <= 1)).all() and separable[r.glm_converged == 0].all()


def test_a_fold_on_which_rs_glm_overshoots_still_finds_the_optimum(public):
    release, row = public("jureczko")["berek"].with_metrics(["lcom", "loc", "amc"]), 30
    best = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-12)
    best.fit(np.delete(release.X, row, 0), np.delete(release.y, row))
    for y in (release.y, release.y ^ (np.arange(len(release)) == row)):
        assert loo_logistic(release.X, y)[row] == pytest.approx(
            best.predict_proba(release.X[[row]])[0, 1], abs=1e-6
        )


@pytest.mark.parametrize("n_metrics", [1, 3, 6])
def test_logistic_equals_a_statsmodels_refit_loop(n_metrics, small):
    X, y = np.log1p(small.releases[0].X[:, :n_metrics]), small.releases[0].y
    design = sm.add_constant(X)
    refits = [
        sm.Logit(np.delete(y, row), np.delete(design, row, 0)).fit(disp=0).predict(design[row])[0]
        for row in range(len(y))
    ]
    assert loo_logistic(X, y) == pytest.approx(refits, abs=1e-7)
    aliased = np.column_stack([X, 2 * X[:, 0] + 1, np.zeros(len(X))])
    assert loo_logistic(aliased, y) == pytest.approx(refits, abs=1e-7)


@pytest.mark.parametrize("C", [0.01, 1.0, None])
def test_log_logistic_equals_scikit_learns_pipeline(C, small):
    train, test = small.releases[:2]
    last = LogisticRegression(C=C or 1e12, solver="newton-cholesky", tol=1e-12)
    pipeline = make_pipeline(FunctionTransformer(np.log1p), StandardScaler(), last).fit(train.X, train.y)
    assert LogLogistic(C).fit(train.X, train.y).predict_proba(test.X) == pytest.approx(
        pipeline.predict_proba(test.X), abs=1e-7
    )


@pytest.mark.parametrize("seed", range(12))
def test_the_penalised_fit_reaches_the_optimum_on_awkward_data(seed):
    """Heavy tails, a copied column, uneven weights, rare defects and, for odd seeds, separable classes."""
    rng = np.random.default_rng(seed)
    n, C = rng.choice([30, 3000, 20_000]), rng.choice([0.01, 1, 1e4])
    X = np.round(rng.standard_cauchy((n, 4)) ** 3, seed % 3)[:, [0, 1, 2, 3, 3]]
    logs, weights = de.treatments.log1p(X), rng.exponential(size=n) ** 2
    risk = logs[:, 0] + (0 if seed % 2 else rng.logistic(size=n))
    y = risk >= np.quantile(risk, rng.choice([0.6, 0.97]))
    scaled = StandardScaler().fit_transform(logs, sample_weight=weights)
    theirs = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-13, max_iter=500).fit(
        scaled, y, weights
    )
    ours = LogLogistic(C).fit(X, y, weights)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(scaled), abs=1e-5)


@parametrize_with_checks([LogLogistic()])
def test_log_logistic_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


@pytest.mark.parametrize("seed", range(8))
def test_logistic_finds_its_optimum_among_outliers_and_collinear_metrics(seed):
    rng = np.random.default_rng(seed)
    X = np.exp(rng.normal(0, 2.5, (3000, 12))) * (rng.random((3000, 12)) < np.geomspace(0.003, 1, 12))
    X, y = (
        np.column_stack([X, X[:, -1] + X[:, -2]]),
        rng.random(3000) < 0.15 + 0.3 * (X[:, :3].sum(axis=1) > 0),
    )
    residuals = y - LogisticClassifier(5e7).fit(X, y).predict_proba(X)[:, 1]
    assert np.abs(residuals @ z(X)).max() < 1e-3


@pytest.mark.parametrize("case", CASES)
def test_logistic_equals_rs_glm_on_simulated_releases(case):
    X, y, r = r_case(case)
    scores, separable = loo_logistic_folds(X, y)
    assert np.abs(scores - r.glm_loo)[r.glm_converged == 1].max() < 1e-6
    assert ((scores >= 0) & (scores <= 1)).all()
    assert separable.tolist() == (r.glm_converged == 0).tolist() and separable.any() == (case == "separable")


def test_rows_that_differ_only_by_rounding_get_one_score():
    rng = np.random.default_rng(0)
    X = rng.lognormal(size=(40, 3))
    model = LogLogistic().fit(X, X[:, 0] + rng.normal(size=40) > 1)
    assert np.array_equal(model.predict_proba(X), model.predict_proba(X * (1 + 4e-16)))
    assert not np.array_equal(model.predict_proba(X), model.predict_proba(X * (1 + 1e-8)))


def test_a_weak_penalty_on_a_sum_of_metrics_leaves_nothing_to_the_order_of_the_rows():
    rng = np.random.default_rng(0)
    parts = rng.poisson(5, (20_000, 3)).astype(float)
    X, y = np.column_stack([parts, parts.sum(axis=1)]), rng.logistic(size=20_000) < parts[:, 0] - 6
    rescaled = X[:200] * [1.5, 0.7, 1, 2]  # as Watanabe08 does, so that the last is no longer the sum
    scores = [
        LogisticClassifier(C=5e7).fit(X[rows], y[rows]).predict_proba(rescaled)[:, 1]
        for rows in (slice(None), rng.permutation(20_000))
    ]
    assert np.abs(scores[0] - scores[1]).max() < 1e-10
    # Of all fits that are equally good on the training rows, a ridge takes the shortest.
    scaled = StandardScaler().fit(X)
    fit = sm.Logit(y, sm.add_constant(parts)).fit(disp=False, tol=1e-12)
    shortest = np.linalg.lstsq(sm.add_constant(scaled.transform(X)), fit.fittedvalues)[0]
    logits = sm.add_constant(scaled.transform(rescaled)) @ shortest
    assert scores[0] == pytest.approx(1 / (1 + np.exp(-logits)), abs=1e-8)

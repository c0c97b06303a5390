import numpy as np
from helpers import release, run, treated
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score

import defecteval as de
from defecteval.data import Training
from defecteval.treatments.coarsen import Coarsen


def weighted(n):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.lognormal(size=n), rng.integers(0, 9, n)])
    defects = np.log(X[:, 0]) + rng.logistic(size=n) > 1
    X[::50, 0] = np.nan
    return Training.of([release("a", X=X, defects=defects)]).replace(weights=rng.uniform(0.1, 3, n))


def test_the_bins_are_numpys_weighted_quantiles():
    train = weighted(3000)
    known = ~np.isnan(train.X[:, 0])
    edges = np.quantile(
        train.X[known, 0], np.arange(1, 255) / 255, weights=train.weights[known], method="inverted_cdf"
    )
    binned, test = treated(Coarsen(), train, train.X[:100])
    np.testing.assert_array_equal(binned.X[known, 0], np.digitize(train.X[known, 0], edges, right=True))
    np.testing.assert_array_equal(binned.X[:, 1], train.X[:, 1])
    np.testing.assert_array_equal(test, binned.X[:100])
    assert np.isnan(binned.X[~known, 0]).all()


def test_the_rounding_of_the_weights_moves_no_edge():
    values = np.arange(510.0).repeat(2)[:, None]
    train = Training(X=values, y=np.arange(1020) % 2 == 0, metrics=("a",))
    share = np.random.default_rng(0).random(510)
    in_two = train.replace(weights=np.column_stack([share, 1 - share]).ravel() / 10)
    np.testing.assert_array_equal(treated(Coarsen(), in_two, values)[1], values // 2)


def test_rows_without_weights_are_left_to_scikit_learn():
    train = weighted(3000).replace(weights=None)
    np.testing.assert_array_equal(treated(Coarsen(), train, train.X)[0].X, train.X)


def test_weighted_boosting_ranks_as_well_as_scikit_learns_own():
    rows = weighted(6000)
    train, test = rows.take(slice(3000)), rows.take(slice(3000, None))
    theirs = HistGradientBoostingClassifier().fit(train.X, train.y, train.weights).predict_proba(test.X)[:, 1]
    ours, _ = run(de.technique("Boosting"), train, test.unlabelled())
    assert abs(roc_auc_score(test.y, ours) - roc_auc_score(test.y, theirs)) < 0.01

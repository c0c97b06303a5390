import numpy as np

from defecteval.learners.binning import bin_metrics


def test_bins_restore_the_values():
    X = np.random.default_rng(0).choice([-0.0, 0.0, 1.5, -2, 1e300, np.nan], (200, 5))
    X[:, 1] = np.nan
    bins = bin_metrics(X)
    assert np.array_equal(bins.values[bins.codes.T], X, equal_nan=True)
    assert np.diff(bins.starts).tolist() == [5, 1, 5, 5, 5]

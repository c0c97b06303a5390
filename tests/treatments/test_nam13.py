import numpy as np
import pytest
from helpers import z
from scipy import linalg
from scipy.spatial.distance import pdist
from sklearn.preprocessing import minmax_scale

import defecteval as de
from defecteval.data import Training
from defecteval.treatments.nam13 import Side, transfer_components


def square_tca(train, test):
    X, n = np.vstack([train, test]), len(train) + len(test)
    e = np.append(np.full(len(train), 1 / len(train)), np.full(len(test), -1 / len(test)))
    K = X @ X.T
    vectors = linalg.eigh(K @ (np.eye(n) - 1 / n) @ K, K @ np.outer(e, e) @ K + np.eye(n))[1][:, :-6:-1]
    return K @ (vectors / np.linalg.norm(vectors, axis=0))


def assert_same_but_for_signs(found, expected):
    assert found * np.sign((found * expected).sum(axis=0)) == pytest.approx(expected, rel=1e-5, abs=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_tca_equals_its_square_form(seed):
    rng = np.random.default_rng(seed)
    mixing = rng.normal(size=(6, 8))  # two null directions
    train, test = rng.normal(size=(40, 6)) @ mixing, rng.normal(0.5, 2, (25, 6)) @ mixing
    assert_same_but_for_signs(
        np.vstack([train, test]) @ transfer_components(Side.of(train, 0), Side.of(test, 0), 5),
        square_tca(train, test),
    )


def test_a_huge_metric_leaves_the_other_components_exact():
    rng = np.random.default_rng(0)
    train, test = rng.lognormal(size=(60, 8)), rng.lognormal(size=(40, 8))

    def later_components(outlier, order):
        train[0, 3] = outlier  # JIRA's counts of paths reach a billion
        sides = [train[:, order], test[:, order]]
        return (np.vstack(sides) @ transfer_components(*(Side.of(X, 0) for X in sides), 5))[1:, 1:]

    # As the outlier grows, it takes up one direction alone, and the rest tend to a limit.
    limit = later_components(1e7, np.arange(8))
    for outlier in (1e7, 1e9):
        found = later_components(outlier, rng.permutation(8))
        assert np.abs(found) == pytest.approx(np.abs(limit), abs=1e-5 * limit.std())


@pytest.mark.parametrize(
    ("n", "factor", "twin", "rule"),
    [(100, 1, False, 1), (30, 3, False, 2), (70, 3, False, 3), (200, 3, True, 4), (100, 1.3, False, 5)],
)
def test_tca_plus_picks_its_scaling(n, factor, twin, rule):
    rng = np.random.default_rng(1)
    a, b = rng.normal(size=(100, 6)), rng.normal(size=(n, 6)) * factor
    if rule == 1:
        b = a[::-1] * 1.02 + 1
    if twin:
        b[0] = b[1] + pdist(a).min() * np.eye(6)[0]

    def by(X):
        return [(side - X.mean(axis=0)) / X.std(axis=0, ddof=1) for side in (a, b)]

    scaled = {1: (a, b), 2: (minmax_scale(a), minmax_scale(b)), 3: by(a), 4: by(b), 5: (z(a), z(b))}[rule]
    step = de.treatments.Nam13()
    train, test = step.adapt(step.prepare(Training(X=a, y=a[:, 0] > 0, metrics=tuple("abcdef"))), b)
    assert_same_but_for_signs(np.vstack([train.X, test]), square_tca(*scaled))


def test_a_large_side_is_described_by_a_sample_whatever_the_order_of_its_rows():
    X = np.random.default_rng(0).poisson(20, (3000, 4)).astype(float)
    found, distances = Side.of(X, 0).description, pdist(X)
    assert np.array_equal(found, Side.of(X[::-1], 0).description)
    assert found[:3] == pytest.approx([3000, distances.mean(), distances.std()], rel=0.05)

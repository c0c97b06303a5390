"""Each exact range against a brute-force scan of thresholds."""

import numpy as np
import pytest
from helpers import tied_scores
from sklearn import metrics as sk

import defecteval as de
from defecteval import metrics as m

SEEDS = range(60)

# Between the scores and the rates' own fractions, so never on the end of a range.
SCAN = (np.arange(4000) + 0.4142) / 4000


def rates(y, score, t=SCAN):
    flagged = score > np.asarray(t)[:, None]
    return flagged[:, y].mean(axis=1), flagged[:, ~y].mean(axis=1)


def inside(ranges):
    assert (np.diff(ranges.ravel()) > 0).all()
    return ((ranges[:, 0] <= SCAN[:, None]) & (SCAN[:, None] <= ranges[:, 1])).any(axis=1)


@pytest.mark.parametrize("seed", SEEDS)
def test_ranges_of_one_model(seed):
    y, score, _ = tied_scores(seed)
    tpr, fpr = rates(y, score)
    expected = {"tpr": tpr >= 1 - SCAN, "fpr": fpr <= 1 - SCAN, "both": (tpr >= 1 - SCAN) & (fpr <= 1 - SCAN)}
    for rate, holds in expected.items():
        assert np.array_equal(inside(m.better_than_random(y, score, rate=rate)), holds)
    assert m.coverage(m.better_than_random(y, score)) == pytest.approx(expected["both"].mean(), abs=0.005)
    assert np.array_equal(inside(m.perfect_range(y, score)), (tpr == 1) & (fpr == 0))
    assert np.array_equal(
        inside(m.acceptable_range(y, score, min_tpr=0.5, max_fpr=0.4)), (tpr >= 0.5) & (fpr <= 0.4)
    )
    assert m.always_better_than_random(y, score) == expected["both"].all()
    assert (
        m.always_better_than_random(y, score, at=(0.313, 0.607))
        == expected["both"][(SCAN > 0.313) & (SCAN < 0.607)].all()
    )
    distinct = np.unique(score)
    middle = (distinct[1:] + distinct[:-1]) / 2
    gains = np.round([rates(y, score, middle)[0] - (1 - middle), 1 - middle - rates(y, score, middle)[1]], 12)
    assert m.always_better_than_random(y, score, at="midpoints") == ((gains >= 0).all() and gains.any())


@pytest.mark.parametrize("seed", SEEDS)
def test_ranges_of_two_models(seed):
    y, a, b = tied_scores(seed)
    (tpr_a, fpr_a), (tpr_b, fpr_b) = rates(y, a), rates(y, b)
    a_as_good, b_as_good = (tpr_a >= tpr_b) & (fpr_a <= fpr_b), (tpr_b >= tpr_a) & (fpr_b <= fpr_a)
    expected = {
        "a": a_as_good & ~b_as_good,
        "b": b_as_good & ~a_as_good,
        "equal": a_as_good & b_as_good,
        "trade_off": ~a_as_good & ~b_as_good,
    }
    for state, ranges in m.compare_thresholds(y, a, b).items():
        assert np.array_equal(inside(ranges), expected[state])
    assert m.always_better(y, a, b) == (a_as_good.all() and expected["a"].any())

    cost_a, cost_b = (
        np.round(3 * (1 - tpr) * y.sum() + fpr * (~y).sum()) for tpr, fpr in ((tpr_a, fpr_a), (tpr_b, fpr_b))
    )
    cheapest = m.cheapest_ranges(y, {"a": a, "b": b}, miss=3, false_alarm=1)
    assert np.array_equal(inside(cheapest["a"]), cost_a <= cost_b) and np.array_equal(
        inside(cheapest["b"]), cost_b <= cost_a
    )
    edges, costs = m.cost_curve(y, a, miss=3, false_alarm=1)
    assert np.array_equal(costs[edges.searchsorted(SCAN) - 1], cost_a)


@pytest.mark.parametrize("seed", SEEDS)
def test_roc_curves_against_scikit_learn(seed):
    y, a, b = tied_scores(seed)
    fpr, tpr, _ = sk.roc_curve(y, a, drop_intermediate=False)
    curve = m.threshold_curve(y, a)
    assert (curve.steps.pf[::-1].tolist(), curve.steps.recall[::-1].tolist()) == (fpr.tolist(), tpr.tolist())
    assert curve.auc == pytest.approx(sk.roc_auc_score(y, a))
    signed = (a - 0.5) * np.where(a == 0.5, np.where(y, 1, -1), 1e300)  # with both zeros
    assert m.auc(y, signed) == curve.auc and np.array_equal(
        m.threshold_curve(y, signed).scores, np.unique(signed)
    )
    assert np.array_equal(curve.at(a).recall, rates(y, a, a)[0])  # a module at the threshold is not flagged

    lead = np.round(tpr - fpr, 12)[1:-1]
    assert (m.bisector_position(y, a) == "above") == (len(lead) > 0 and lead.min() > 0)
    assert (m.bisector_position(y, a) in ("crosses", "below")) == (lead < 0).any()
    x = np.clip(
        np.append(np.arange((~y).sum() + 1) + 1e-7, np.arange((~y).sum() + 1) - 1e-7) / (~y).sum(),
        1e-9,
        1 - 1e-9,
    )
    gap = np.round(np.interp(x, fpr, tpr) - np.interp(x, *sk.roc_curve(y, b)[:2]), 5)
    assert m.dominates(y, a, b) == (gap.min() >= 0 and gap.max() > 0)


def test_the_random_cases_show_both_answers():
    cases = [tied_scores(seed) for seed in SEEDS]
    for question in (m.always_better, m.dominates, lambda y, a, _: m.always_better_than_random(y, a)):
        assert {question(*case) for case in cases} == {True, False}


def test_a_range_of_ones_own_includes_its_upper_end():
    y, score = [1, 1, 0, 0], [0.4, 0.4, 0.0, 0.0]
    assert m.always_better_than_random(y, score, at=(0.1, 0.39))
    assert not m.always_better_than_random(y, score, at=(0.1, 0.4))


def test_the_random_models_matrix():
    assert tuple(m.threshold_curve([1] * 4 + [0] * 8, [0.5] * 12).random_at(0.25)) == (3, 1, 2, 6)


ONE_MODEL = [m.better_than_random, m.always_better_than_random, m.perfect_range]

TWO_MODELS = [lambda y, s: m.always_better(y, s, s), lambda y, s: m.compare_thresholds(y, s, s)["a"]]


@pytest.mark.parametrize("function", ONE_MODEL + TWO_MODELS)
def test_scores_that_are_no_probabilities_point_to_calibration(function):
    with pytest.raises(de.InputError, match="platt_scaled"):
        function([0, 1], [-2.0, 3.0])


@pytest.mark.parametrize(
    "function", [*ONE_MODEL, *TWO_MODELS, m.auc, m.auc_interval, lambda y, s: m.delong_test(y, s, s)]
)
def test_one_class_gives_nan_and_a_named_warning(function):
    with pytest.warns(de.UndefinedMeasureWarning):
        assert np.isnan(function([1, 1, 1], [0.2, 0.5, 0.9])).all()

"""A worked example for every measure in the table, and the invariants that all of them share."""

import itertools
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

import defecteval as de
from defecteval import metrics as m

NAMES = [name.replace("_N", "_20") for name in m.table.MEASURES]

NEEDS = {name: m.lookup(name).needs for name in NAMES}

EFFORT = [name for name in NAMES if "sizes" in NEEDS[name]]

# By score / size the order is as written. The curve passes (.1, 0) (.3, 2/3) (.6, 2/3) (.75, 1) (1, 1).
Y, SCORE, SIZE = [0, 2, 0, 1, 0], [0.6, 0.9, 0.6, 0.15, 0.1], [10, 20, 30, 15, 25]

TRAINING = m.Scored([1, 1, 0, 1, 0, 0, 0, 0], [0.9, 0.8, 0.7, 0.06, 0.05, 0.04, 0.03, 0.02], [10] * 8)

MODEL, OPTIMAL = 1 / 15 + 0.2 + 0.125 + 0.25, 1 / 15 + 0.125 + 0.65

WORKED = {
    "accuracy": 2 / 5,
    "recall": 1 / 2,
    "pf": 2 / 3,
    "precision": 1 / 3,
    "f1": 2 / 5,
    "g": 2 / 5,
    "mcc": -1 / 6,
    "d2h": 5 / 6,
    "pos_neg": 2 / 3,
    "auc": 4 / 6,
    "recall_top_20": 1 / 2,  # one module is flagged, and it is defective
    "precision_top_20": 1,
    "f1_top_20": 2 / 3,
    "mcc_top_20": 3 / 24**0.5,
    "threshold_share": 0.05 + 0.3,  # from .1 to .15, and from .6 to .9
    "popt": 1 - (OPTIMAL - MODEL) / (2 * OPTIMAL - 1),
    "brier": (0.36 + 0.01 + 0.36 + 0.7225 + 0.01) / 5,
    "popt_binary": (0.5625 - 0.1625) / (0.8375 - 0.1625),  # the areas of the model, the worst and the best
    "popt_20": (1 / 60) / (1 / 15),
    "popt_notes": 1 - (OPTIMAL - MODEL) / (OPTIMAL - (1 / 15 + 0.35 * 2 / 3 + 0.125)),
    "ce_20": (1 / 60 - 0.02) / (1 / 15 - 0.02),
    "recall_at_20": 1 / 3,
    "modules_at_20": 1.5 / 5,
    "effort_to_20": 0.1 + 0.2 * 0.3,  # three tenths of the way up the second segment
    "ifa": 1,
    "er_nearest": 1 - 0.75,  # a threshold of .0055 flags four modules
    "er_balanced": 1 - 0.3 / (2 / 3),  # .038 flags two
    "cost_lower": 60 / 2,
    "cost_upper": 40 / 1,
    "mean_residual": -0.13,
    "median_residual": 0.1,
    "mean_absolute_error": 0.65,
    "median_absolute_error": 0.6,
    "mean_relative_error": 0.7,
    "median_relative_error": 0.7,
    "pred_20": 0,
    "standardised_accuracy": 100 * (1 - 0.65 / 0.675),
}


def value(name, y, score, size):
    return m.measure(name, y, score, size, training=TRAINING)


def sample(seed, n=60):
    rng = np.random.default_rng(seed)
    return rng.poisson(0.6, n), rng.integers(0, 6, n) / 5, rng.choice([0, 1, 10, 20, 40, 300], n)


@pytest.mark.parametrize("name", NAMES)
def test_worked_example(name):
    assert value(name, Y, SCORE, SIZE) == pytest.approx(WORKED[name])


@pytest.mark.parametrize("name", NAMES)
def test_row_order_and_range(name):
    for seed in range(15):
        columns, order = sample(seed), np.random.default_rng(seed).permutation(60)
        result, (low, high) = value(name, *columns), m.lookup(name).bounds
        assert value(name, *(column[order] for column in columns)) == pytest.approx(result, abs=1e-12)
        assert low - 1e-12 <= result <= high + 1e-12


@pytest.mark.parametrize("name", NAMES)
def test_label_type(name):
    y, score, size = sample(0)
    forms = [
        y > 0,
        (y > 0).astype(np.int8),
        (y > 0).astype(float).tolist(),
        pd.Series(y > 0, np.arange(60)[::-1], dtype="boolean"),
    ]
    assert len({value(name, form, pd.Series(score), size.tolist()) for form in forms}) == 1


@pytest.mark.parametrize(
    "name",
    [
        name
        for name in NAMES
        if m.lookup(name).better != "neither" and name not in ("modules_at_20", "popt_notes")
    ],
)
def test_the_direction_is_right(name):
    y, size = np.array([1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0]), np.full(12, 10)
    good, bad = np.where(y, 0.9, 0.01), np.where(y, 0.01, 0.9)
    good[9], bad[9], bad[1] = 0.01, 0.6, 0.01
    lead = value(name, y, good, size) - value(name, y, bad, size)
    assert lead > 0 if m.lookup(name).better == "higher" else lead < 0


@pytest.mark.parametrize("seed", range(10))
def test_optimal_random_and_worst_orders(seed):
    y, _, size = sample(seed)
    density = y / (size := size + 1)
    best, tied, worst = (
        m.AlbergCurve(y, risk, size, ranking=True) for risk in (density, 0 * density, -density)
    )
    for cutoff in (0.1, 0.2, 0.9, 1):
        assert [best.popt(cutoff), worst.popt(cutoff), best.ce(cutoff), tied.ce(cutoff)] == pytest.approx(
            [1, 0, 1, 0]
        )
        assert tied.recall_at(cutoff) == tied.modules_at(cutoff) == pytest.approx(cutoff)
    assert [tied.popt(), worst.ce(1), best.ifa(), worst.ifa()] == pytest.approx([0.5, -1, 0, (y == 0).sum()])
    assert [m.auc(y, risk) for risk in (density, 0 * density, -density)] == [1, 0.5, 0]


@pytest.mark.parametrize("seed", range(8))
def test_tie_rules_are_the_mean_and_the_extremes_over_all_orders(seed):
    rng = np.random.default_rng(seed)
    y, risk, size = rng.permutation([0, 0, 0, 1, 3]), rng.integers(0, 2, 5), rng.integers(1, 50, 5)

    def by_hand(order):
        area = np.trapezoid(
            np.append(0, y[order].cumsum()) / y.sum(), np.append(0, size[order].cumsum()) / size.sum()
        )
        return area, (y[order] > 0).argmax()

    orders = [list(order) for order in itertools.permutations(range(5))]
    best = max(by_hand(order)[0] for order in orders)
    areas, ifas = np.array([by_hand(order) for order in orders if (np.diff(risk[order]) <= 0).all()]).T
    expected = {
        "average": (areas.mean(), ifas.mean()),
        "optimistic": (areas.max(), ifas.min()),
        "pessimistic": (areas.min(), ifas.max()),
    }
    for ties, (area, ifa) in expected.items():
        curve = m.AlbergCurve(y, risk, size, ranking=True, ties=ties)
        assert (curve.ce(1), curve.ifa()) == pytest.approx(((area - 0.5) / (best - 0.5), ifa))


DEGENERATE = {
    "no defects": ([0, 0, 0], [0.9, 0.2, 0.1], [5, 10, 20]),
    "all defective": ([1, 1, 2], [0.9, 0.2, 0.1], [5, 10, 20]),
    "some sizes 0": ([1, 0, 1], [0.9, 0.2, 0.1], [0, 0, 20]),
    "all sizes 0": ([1, 0, 1], [0.9, 0.2, 0.1], [0, 0, 0]),
    "all tied": ([1, 0, 0], [0.3, 0.3, 0.3], [10, 10, 10]),
    "one module": ([1], [0.9], [10]),
}


@pytest.mark.parametrize("case", DEGENERATE)
@pytest.mark.parametrize("name", NAMES)
def test_degenerate_input_gives_a_value_or_nan_with_the_named_warning(name, case):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = value(name, *DEGENERATE[case])
    assert {warning.category for warning in caught} == (
        {de.UndefinedMeasureWarning} if np.isnan(result) else set()
    )
    assert np.isnan(result) or m.lookup(name).bounds[0] <= result <= m.lookup(name).bounds[1]


@pytest.mark.parametrize(
    ("case", "expected"),
    {
        "no defects": {"f1": 0, "mcc": 0, "pf": 1 / 3, "cost_lower": np.inf},
        "all defective": {"mcc": 0, "ifa": 0, "precision": 1},
        "some sizes 0": {"recall_at_20": 0.6, "popt": 1},
        "all tied": {"auc": 0.5, "popt": 0.5, "ce_20": 0, "ifa": 1, "recall_at_20": 0.2},
        "one module": {"recall_at_20": 0.2, "ifa": 0, "f1": 1},
    }.items(),
)
def test_documented_values_of_degenerate_input(case, expected):
    assert {name: value(name, *DEGENERATE[case]) for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("name", NAMES)
def test_bad_input_is_a_clear_error(name):
    bad = {
        "score must be finite": (Y, [np.nan, *SCORE[1:]], SIZE),
        "has 4 values but y has 5|has 5 values but y has 4": (Y, SCORE[1:], SIZE),
        "one value per module": ([], [], []),
        "numbers or booleans": (list("abcde"), SCORE, SIZE),
    }
    if name in EFFORT:
        bad |= {
            "size must not be negative": (Y, SCORE, [-1, *SIZE[1:]]),
            "size has 2": (Y, SCORE, [1, 2]),
            "module's size": (Y, SCORE, None),
        }
    for message, arguments in bad.items():
        with pytest.raises(de.InputError, match=message):
            value(name, *arguments)


@pytest.mark.parametrize("seed", range(5))
def test_against_scikit_learn(seed):
    y, score, size = sample(seed)
    theirs = {
        "accuracy": sk.accuracy_score,
        "pd": sk.recall_score,
        "precision": sk.precision_score,
        "f1": sk.f1_score,
        "mcc": sk.matthews_corrcoef,
    }
    for name, function in theirs.items():
        assert value(name, y, score, size) == pytest.approx(function(y > 0, score > 0.5))
    assert value("median_absolute_error", y, score, size) == pytest.approx(sk.median_absolute_error(y, score))
    guess = np.roll(y, 1) * (score > 0.1)
    assert m.per_class(y, guess).f1.to_numpy() == pytest.approx(sk.f1_score(y, guess, average=None))


def test_whole_modules_and_other_cutoffs():
    curve = m.AlbergCurve(Y, SCORE, SIZE)
    assert [
        curve.recall_at(0.29, whole_modules=True),
        curve.recall_at(0.3, whole_modules=True),
    ] == pytest.approx([0, 2 / 3])
    assert [value("pred_55", Y, SCORE, SIZE), value("recall_at_67.5", Y, SCORE, SIZE)] == pytest.approx(
        [0.5, 5 / 6]
    )
    with pytest.raises(de.InputError, match="Did you mean 'popt'"):
        m.lookup("poptt")


def test_evaluate_takes_every_measure_and_does_not_divide_a_baseline_by_size(small):
    splits = de.splits.Splits(de.splits.next_version(small)[:1])
    results = de.evaluate(
        splits, {"down": de.learners.ManualDown(), "lr": de.learners.LogLogistic()}, measures=NAMES
    )
    (train,), (test,) = splits[0].train, splits[0].test
    assert results.popt[0] == m.AlbergCurve(test.defects, test.size, test.size, ranking=True).popt()
    on_train, on_test = (
        de.learners.LogLogistic().fit(train.X, train.y).predict_proba(r.X)[:, 1] for r in (train, test)
    )
    training = m.Scored(train.defects, on_train, train.size)
    assert results.loc[1, NAMES].tolist() == pytest.approx(
        [m.measure(name, test.defects, on_test, test.size, training=training) for name in NAMES]
    )

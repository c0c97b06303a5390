from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import brier_score_loss

import defecteval as de


@pytest.mark.parametrize("unit", [1, 0.001])
def test_size_is_manual_down_in_order_and_manual_up_by_effort_with_empty_modules_too(unit):
    corpus = de.simulate().map(lambda release: replace(release, size=release.size // 30 * unit))
    techniques = {name: de.technique(name) for name in ("Size", "ManualDown", "ManualUp")}
    results = de.evaluate(de.splits.next_version(corpus), techniques, measures=["auc", "mcc_top_20", "popt"])
    for measure, twin in {"auc": "ManualDown", "mcc_top_20": "ManualDown", "popt": "ManualUp"}.items():
        values = de.stats.side_by_side(results, measure)
        np.testing.assert_allclose(values.Size, values[twin])


@pytest.mark.parametrize(("column", "named"), [("commits", None), ("COMM", None), ("edits", "edits")])
def test_size_churn_is_the_formula_and_flags_a_fifth(column, named):
    size, commits = np.arange(1.0, 11) ** 2, np.array([50.0, 0, 0, 0, 0, 0, 1, 0, 0, 0])
    rows, model = de.data.Rows(X=commits[:, None], metrics=(column,), size=size), de.learners.SizeChurn(named)
    scores = model.predict(rows)
    assert scores.tolist() == [51, 2, 3, 4, 5, 6, 14, 8, 9, 10]
    assert np.flatnonzero(scores > model.threshold_for(scores)).tolist() == [0, 6]
    np.testing.assert_allclose(model.risk_, scores / size)


def test_without_the_history_size_churn_says_what_it_needs():
    with pytest.raises(de.DefectevalError, match="no metric `commits` or `COMM`"):
        de.evaluate(de.splits.next_version(de.simulate()), {"it": de.technique("SizeChurn")})


def test_brier_is_scikit_learn_s_and_binary_popt_counts_each_module_once():
    rng = np.random.default_rng(0)
    y, score, size = rng.poisson(0.7, 200), rng.random(200), rng.integers(1, 99, 200)
    assert de.metrics.measure("brier", y, score) == pytest.approx(brier_score_loss(y > 0, score))
    by_modules, by_bugs = (de.metrics.measure(name, y, score, size) for name in ("popt_binary", "popt"))
    assert by_modules == de.metrics.measure("popt", y > 0, score, size) != by_bugs


def test_size_churn_skips_a_release_with_unknown_commits_and_does_not_guess():
    rows = de.data.Rows(X=np.array([[1], [np.nan]]), metrics=("commits",), size=np.ones(2))
    with pytest.raises(de.CannotApply, match="no value for commits"):
        de.learners.SizeChurn().predict(rows)

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy
from simulations import c45_cases
from sklearn.datasets import load_iris
from sklearn.utils.estimator_checks import parametrize_with_checks

from defecteval.learners import C45Classifier


@parametrize_with_checks([C45Classifier()])
def test_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


@pytest.mark.parametrize("seed", range(c45_cases.N_CASES))
def test_scores_equal_wekas_with_weights_and_missing_values(seed):
    X, y, weights, test = c45_cases.case(seed)
    expected = np.loadtxt(c45_cases.SCORES, delimiter=",")[seed]
    assert C45Classifier().fit(X, y, weights).predict_proba(test)[:, 1] == pytest.approx(expected, abs=1e-6)


def test_prints_the_textbook_tree_of_three_classes():
    iris = load_iris()
    tree = C45Classifier().fit(
        pd.DataFrame(iris.data, columns=["sl", "sw", "pl", "pw"]), iris.target_names[iris.target]
    )
    assert str(tree).splitlines() == [
        "pw <= 0.6: setosa (50)",
        "pw > 0.6",
        "|   pw <= 1.7",
        "|   |   pl <= 4.9: versicolor (48/1)",
        "|   |   pl > 4.9",
        "|   |   |   pw <= 1.5: virginica (3)",
        "|   |   |   pw > 1.5: versicolor (3/1)",
        "|   pw > 1.7: virginica (46/1)",
    ]


@pytest.mark.parametrize("seed", range(20))
def test_the_bounds_never_hide_the_cut_of_greatest_gain(seed):
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 300, 600).astype(float)
    y = rng.random(600) < np.where(x > rng.integers(80, 220), 0.85, 0.1)

    def disorder(cut):
        return sum(side.size * entropy([side.mean(), 1 - side.mean()]) for side in (y[x <= cut], y[x > cut]))

    cuts = [cut for cut in np.unique(x) if 25 <= (x <= cut).sum() <= 575]
    threshold = C45Classifier().fit(x[:, None], y).tree_.threshold[0]
    assert threshold == min(cuts, key=disorder)


def test_reweighting_equals_refitting():
    X, y, weights, test = c45_cases.case(7)
    plain = C45Classifier().fit(X, y)
    before = plain.predict_proba(test)
    assert np.array_equal(
        plain.reweighted(weights).predict_proba(test), C45Classifier().fit(X, y, weights).predict_proba(test)
    )
    assert np.array_equal(plain.predict_proba(test), before)


def test_a_tree_that_outgrows_its_first_working_space():
    x, y = np.arange(100.0)[:, None], np.arange(100) % 2
    tree = C45Classifier().fit(x, y, np.full(100, 100.0))
    assert len(tree.tree_.left) > len(x) + 2
    assert tree.score(x, y) == 0.76  # as Weka's


def test_infinite_values_name_their_column():
    X = pd.DataFrame({"wmc": [1, 2, 3, 4], "loc": [1, np.inf, 3, 4]})
    with pytest.raises(ValueError, match="'loc'.*infinite"):
        C45Classifier().fit(X, [0, 1, 0, 1])
    with pytest.raises(ValueError, match="'loc'.*infinite"):
        C45Classifier().fit(X.clip(0, 9), [0, 1, 0, 1]).predict(X)


def test_a_saved_tree_does_not_carry_its_training_data():
    X = np.random.default_rng(0).random((5000, 4))
    assert len(pickle.dumps(C45Classifier().fit(X, X[:, 0] > 0.5))) < 5000

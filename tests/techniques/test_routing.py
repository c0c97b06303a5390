"""Weights, projects, dates, sizes and seeds reach every part of a nested estimator."""

import numpy as np
import pytest
from helpers import FITS, Spy, predicted, scaled
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline as with_sampler
from imblearn.under_sampling import RandomUnderSampler
from sklearn import ensemble
from sklearn import model_selection as selection
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import RFECV, SelectFromModel
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import defecteval as de
from defecteval.data import Training
from defecteval.treatments import Ma12

GRID = {"var_smoothing": [1e-9, 1]}

NESTED = {
    "search of a pipeline": GridSearchCV(scaled(Spy()), {"last__var_smoothing": [1e-9, 1]}, cv=2),
    "search in a pipeline": scaled(GridSearchCV(Spy(), GRID, cv=2, scoring="roc_auc")),
    "learners in a grid": GridSearchCV(scaled(GaussianNB()), {"last": [Spy()]}, cv=GroupKFold(2)),
    "several scorers": GridSearchCV(Spy(), GRID, cv=2, scoring=["f1", "roc_auc"], refit="f1"),
    "our scorers": GridSearchCV(
        Spy(), GRID, cv=de.TimeFolds(2), scoring={"a": de.scorer("popt"), "b": de.scorer("mcc")}, refit="a"
    ),
    "vote": ensemble.VotingClassifier([("a", scaled(Spy())), ("b", Spy())], voting="soft"),
    "stack": ensemble.StackingClassifier([("a", scaled(Spy()))], Spy(), cv=2),
    "calibrator": de.learners.platt_scaled(scaled(Spy()), folds=2),
    "threshold": selection.TunedThresholdClassifierCV(scaled(Spy()), cv=2),
    "boosting in a search": GridSearchCV(
        scaled(ensemble.AdaBoostClassifier(Spy(), n_estimators=1)), {}, cv=GroupKFold(2)
    ),
    "default final estimator": ensemble.StackingClassifier([("a", scaled(Spy()))], cv=2),
    "after RFECV": make_pipeline(RFECV(DecisionTreeClassifier(), step=4, cv=2), Spy()),
    "beside others with a scoring": ensemble.VotingClassifier(
        [("a", Spy()), ("b", ensemble.HistGradientBoostingClassifier(max_iter=2))], voting="soft"
    ),
    "after a selector": make_pipeline(
        SelectFromModel(DecisionTreeClassifier()), LinearDiscriminantAnalysis(), Spy()
    ),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", NESTED)
def test_weights_reach_every_fit(name, splits):
    predicted(splits, de.Technique(Ma12(), NESTED[name]))
    train = Training.of(splits[0].train)
    weights = (ma := Ma12()).adapt(ma.prepare(train), splits[0].test[0].X)[0].weights
    assert FITS and all(given is not None and len(given) == len(X) for X, given in FITS)
    assert any(len(given) == len(weights) and np.allclose(given / given.mean(), weights) for _, given in FITS)


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        (GridSearchCV(scaled(KNeighborsClassifier()), {}), "KNeighborsClassifier.fit takes no"),
        (
            GridSearchCV(scaled(Spy()), {"last": [KNeighborsClassifier()]}),
            "KNeighborsClassifier.fit takes no",
        ),
        (ensemble.VotingClassifier([("a", Spy()), ("b", KNeighborsClassifier())]), "KNeighborsClassifier"),
        (de.learners.platt_scaled(KNeighborsClassifier()), "KNeighborsClassifier"),
        (GridSearchCV(with_sampler(SMOTE(), Spy()), {}), r"SMOTE makes other rows.*\[SMOTE\(\), Ma12\(\)\]"),
    ],
)
def test_a_step_that_cannot_take_weights_is_named(learner, message, splits):
    with pytest.raises(de.DefectevalError, match=message):
        predicted(splits, de.Technique(Ma12(), learner))


def test_bagging_takes_the_weights_for_a_member_that_cannot(splits):
    bag = ensemble.BaggingClassifier(KNeighborsClassifier(), 3)
    plain, weighted = (predicted(splits, de.Technique(step, bag)).scores().score for step in (None, Ma12()))
    assert not plain.equals(weighted)


def test_a_sampler_works_before_the_weights_and_is_refused_after_them(splits):
    predicted(splits, de.Technique([SMOTE(), Ma12()], Spy()))
    train = Training.of(splits[0].train)
    assert len(FITS[0][1]) == 2 * max(train.y.sum(), (~train.y).sum())
    with pytest.raises(de.DefectevalError, match="SMOTE makes other rows"):
        predicted(splits, de.Technique([Ma12(), SMOTE()], Spy()))
    with pytest.raises(de.DefectevalError, match="each training row's project"):
        predicted(splits, de.Technique(SMOTE(), GridSearchCV(Spy(), {}, cv=GroupKFold(2))))


def test_a_sampler_balances_defective_against_clean_for_a_regressor_too(splits):
    train = Training.of(splits[0].train)
    kept = de.treatments.resample.Resample(RandomUnderSampler(random_state=0)).prepare(
        train.replace(y=train.defects)
    )
    assert len(kept) == 2 * min(train.y.sum(), (~train.y).sum()) and kept.y.max() > 1
    with pytest.raises(de.DefectevalError, match="needs a classifier"):
        predicted(splits, de.Technique(SMOTE(), ensemble.RandomForestRegressor(2)))

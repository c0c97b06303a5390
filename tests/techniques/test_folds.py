from dataclasses import replace

import pytest
from helpers import FITS, Spy, predicted, scaled
from sklearn import model_selection as selection
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.naive_bayes import GaussianNB

import defecteval as de
from defecteval.data import Training
from defecteval.treatments import Ma12


@pytest.mark.parametrize(
    "folds", [GroupKFold(3), selection.LeaveOneGroupOut(), selection.StratifiedGroupKFold(3)]
)
def test_folds_by_project_choose_what_scikit_learn_chooses(folds, splits):
    search = GridSearchCV(
        de.learners.LogLogistic(), {"C": [1e-4, 1e-2, 1, 100]}, cv=folds, scoring="neg_log_loss"
    )
    found, train = predicted(splits, search), Training.of(splits[0].train)
    best = search.fit(train.X, train.y, groups=train.project).best_params_["C"]
    assert found.chosen().C.tolist() == [best] and de.measure(found).chosen.tolist() == [f"C={best}"]


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_an_estimator_with_folds_of_its_own_gets_the_projects(splits):
    assert (
        "C"
        in predicted(
            splits, de.Technique(Ma12(), scaled(LogisticRegressionCV(Cs=2, cv=GroupKFold(2))))
        ).chosen()
    )


@pytest.mark.parametrize("folds", [de.TimeFolds(2), selection.TimeSeriesSplit(2)])
def test_folds_by_time_never_train_on_the_future(folds, splits):
    (split,) = splits
    backwards = de.splits.Splits([replace(split, train=split.train[::-1])])
    predicted(backwards, GridSearchCV(Spy(), {}, cv=folds))
    train = Training.of(split.train)
    date_of = dict(zip(map(bytes, train.X), train.date, strict=True))
    for X, _ in FITS[:-1]:
        latest = max(date_of[row.tobytes()] for row in X.to_numpy())
        assert (train.date < latest).sum() < len(X) < len(train)


def test_a_training_set_too_small_for_the_folds_is_skipped_and_listed(small):
    results = de.evaluate(
        de.splits.time_aware(small, "II"), {"t": GridSearchCV(GaussianNB(), {}, cv=GroupKFold(2))}
    )
    assert results.train_projects.min() == 2
    assert "the training set has too few projects for GroupKFold" in set(de.skipped(results).reason)

import pytest
from helpers import predicted, scaled
from sklearn import ensemble
from sklearn import model_selection as selection
from sklearn.linear_model import LinearRegression, LogisticRegression, Perceptron
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import defecteval as de
from defecteval.data import Training


def test_a_classifier_without_probabilities_flags_what_it_predicts(small):
    split, svm = (
        de.splits.herbold_method(small)[0],
        make_pipeline(StandardScaler(), LinearSVC(random_state=0)),
    )
    train, row = (
        de.data.Training.of(split.train),
        de.evaluate(de.splits.Splits([split]), {"svm": svm}).iloc[0],
    )
    assert row.tp + row.fp == svm.fit(train.X, train.y).predict(split.test[0].X).sum() > 0


@pytest.mark.parametrize(
    "model",
    [
        selection.FixedThresholdClassifier(GaussianNB(), threshold=0.9, pos_label=0),
        selection.TunedThresholdClassifierCV(GaussianNB(), scoring=de.scorer("mcc"), cv=2),
        scaled(selection.TunedThresholdClassifierCV(LinearSVC(), scoring="f1", cv=2)),
        scaled(
            selection.FixedThresholdClassifier(
                LogisticRegression(), threshold=-1, response_method="decision_function"
            )
        ),
        GridSearchCV(selection.FixedThresholdClassifier(KNeighborsClassifier()), {"threshold": [0.2]}, cv=2),
    ],
)
def test_a_threshold_of_the_estimators_own_is_used(model, splits):
    results, scores = de.evaluate(splits, {"t": model}, keep_scores=True)
    train, (test,) = Training.of(splits[0].train), splits[0].test
    flagged = model.fit(train.X, train.y.astype(int)).predict(test.X).sum()
    above_half = (scores.score > (0 if scores.kind[0] == "margins" else 0.5)).sum()
    assert results.tp[0] + results.fp[0] == flagged != above_half
    assert de.audit(scores).summary.mcc.t == pytest.approx(results.mcc[0])
    at_half = de.evaluate(splits, {"t": model}, threshold=0.5)
    assert at_half.tp[0] + at_half.fp[0] == above_half


def test_scores_of_unknown_direction_and_thresholds_out_of_range_are_refused(splits):
    with pytest.raises(de.InputError, match="Pipeline is no classifier"):
        predicted(splits, scaled(ensemble.IsolationForest()))
    with pytest.raises(de.InputError, match="must lie in"):
        de.measure(predicted(splits, GaussianNB()), threshold=30)


@pytest.mark.parametrize("model", [Perceptron(random_state=0), LinearRegression()], ids=["margins", "counts"])
def test_scores_are_the_estimators_own(model, splits):
    results, scores = de.evaluate(splits, {"t": model}, measures=["auc", "popt"], keep_scores=True)
    train, (test,) = Training.of(splits[0].train), splits[0].test
    if isinstance(model, Perceptron):
        own = model.fit(train.X, train.y).decision_function(test.X)
    else:
        own = model.fit(train.X, train.defects).predict(test.X)
    assert own.min() < 0 and scores.score.to_numpy() == pytest.approx(own)
    assert results.auc[0] == pytest.approx(roc_auc_score(test.y, own))
    assert de.audit(scores).summary.loc["t", ["auc", "popt"]].tolist() == [results.auc[0], results.popt[0]]
    scorer = de.scorer("auc")
    assert scorer(model, test.X, test.y) == results.auc[0]


def test_the_perceptron_on_jedit(public):
    splits = [s for s in de.splits.next_version(public("jureczko")) if s.test[0].name == "jedit-4.2"]
    assert de.evaluate(splits, {"t": Perceptron()}, measures=["auc"]).auc[0] == pytest.approx(0.848, abs=5e-4)


@pytest.mark.parametrize("name", ["Uchigaki12", "EASC", "CLAMI", "Bellwether", "Koshgoftaar08", "Ma12"])
def test_every_technique_takes_a_learner_that_gives_margins(name, splits):
    results = de.evaluate(
        splits, {"t": de.technique(name, learner=scaled(LinearSVC()))}, measures=["auc", "popt"]
    )
    assert results.auc[0] > 0.55 and 0 < results.tp[0] + results.fp[0] < len(splits[0].test[0])

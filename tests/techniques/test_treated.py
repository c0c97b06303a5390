import numpy as np
import pytest
from helpers import last_tested
from sklearn.linear_model import LogisticRegression

import defecteval as de
from defecteval.data import Training
from defecteval.learners import C45Classifier
from defecteval.treatments import Amasaki15, CamargoCruz09, Watanabe08


class Noisy(CamargoCruz09):
    def adapt(self, train, test):
        train, test = super().adapt(train, test)
        return train, test[::-1]


class Stump(C45Classifier):
    def fit(self, X, y, sample_weight=None):
        return super().fit(np.asarray(X) * np.eye(1, X.shape[1]), y, sample_weight)


@pytest.mark.filterwarnings("ignore:X has feature names")
@pytest.mark.parametrize(
    ("steps", "learner"),
    [
        ([Noisy()], C45Classifier()),
        ([CamargoCruz09(), Amasaki15()], C45Classifier()),
        ([Watanabe08("training"), de.treatments.Ma12()], C45Classifier()),
        ([Watanabe08("training"), CamargoCruz09()], C45Classifier()),
        ([de.treatments.Ma12(), CamargoCruz09()], Stump()),
        ([CamargoCruz09()], LogisticRegression(max_iter=1000)),
    ],
)
def test_no_shortcut_is_taken_for_a_subclass_or_inside_a_chain(steps, learner, corpus):
    (split,) = last_tested(corpus)
    found = de.predict(last_tested(corpus), {"t": de.Technique(steps, learner)}).scores()
    for release in split.test:
        train, X = Training.of(split.train), release.X
        for step in steps:
            prepared = step.prepare(train)
            train, X = step.adapt(prepared, X[:, [train.metrics.index(name) for name in prepared.metrics]])
        plain = learner.fit(train.X, train.y, sample_weight=train.weights).predict_proba(X)[:, 1]
        assert found.score[found.test_release == release.name].to_numpy() == pytest.approx(plain, abs=1e-4)


@pytest.mark.parametrize("name", ["Amasaki15", "Watanabe08", "CamargoCruz09", "Nam15", "Ma12"])
def test_missing_and_negative_values_pass_through_every_technique(name, small):
    rng = np.random.default_rng(0)
    holed = small.map(
        lambda r: r.take(np.arange(len(r)), X=np.where(rng.random(r.X.shape) < 0.1, np.nan, r.X - 3))
    )
    results = de.evaluate(de.splits.herbold_method(holed), {name: de.technique(name)})
    assert len(results) == len(small) and results.auc.mean() > 0.52

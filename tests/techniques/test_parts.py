import random
from functools import partial

import numpy as np
import pytest
from helpers import predicted, scaled
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline as with_sampler
from imblearn.under_sampling import RandomUnderSampler
from sklearn import ensemble
from sklearn.base import clone
from sklearn.feature_selection import SelectKBest, mutual_info_classif
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import defecteval as de


class Draws(de.treatments.Treatment):
    def prepare(self, train):
        return train.take(np.random.rand(len(train)) < random.uniform(0.3, 0.7))


def weakest(X, y, **options):
    return -mutual_info_classif(X.round(-2), y, **options)


RANDOM = {
    "folds": GridSearchCV(
        GaussianNB(), {"var_smoothing": np.logspace(-9, -3, 25)}, cv=StratifiedKFold(2, shuffle=True)
    ),
    "grid": GridSearchCV(scaled(GaussianNB()), [{"last": [ensemble.ExtraTreesClassifier(2)]}], cv=2),
    "function": make_pipeline(SelectKBest(mutual_info_classif, k=4), GaussianNB()),
    "partial": make_pipeline(SelectKBest(partial(mutual_info_classif, n_neighbors=2), k=4), GaussianNB()),
    "own function": make_pipeline(SelectKBest(weakest, k=3), GaussianNB()),
    "member": ensemble.VotingClassifier([("a", ensemble.ExtraTreesClassifier(2))], voting="soft"),
    "global numbers": de.Technique(Draws(), GaussianNB()),
    "sampler": de.Technique(SMOTE(), GaussianNB()),
}


@pytest.mark.parametrize("name", RANDOM)
def test_the_seed_settles_every_draw(name, splits):
    def run(seed, **options):
        return predicted(splits, RANDOM[name], seed=seed, **options).scores().score.to_numpy().tobytes()

    state = np.random.get_state()[1].copy()
    assert len({run(0, cache=False) for _ in range(3)} | {run(0)}) == 1
    assert any(run(seed) != run(0) for seed in range(1, 6))
    assert np.array_equal(state, np.random.get_state()[1])


class OwnVote(de.BaseTechnique):
    def __init__(self, member):
        self.member = member

    def fit(self, train):
        self.members_ = [clone(self.member).fit(train.X, train.y) for _ in range(15)]

    def predict(self, test):
        return np.mean([member.predict_proba(test.X)[:, 1] for member in self.members_], axis=0)


@pytest.mark.parametrize("how", ["copies", "one object", "own class"])
def test_the_members_of_an_ensemble_draw_differently(how, splits):
    member = with_sampler(RandomUnderSampler(), DecisionTreeClassifier())
    members = [(str(n), clone(member) if how == "copies" else member) for n in range(15)]
    vote = OwnVote(member) if how == "own class" else ensemble.VotingClassifier(members, voting="soft")
    first, again = (predicted(splits, vote, cache=False).scores().score for _ in range(2))
    assert first.nunique() > 5 and first.equals(again)


def test_a_lone_estimator_gets_the_seed_itself(splits):
    given, filled = (ensemble.RandomForestClassifier(5, random_state=state) for state in (3, None))
    assert predicted(splits, given).scores().score.equals(predicted(splits, filled, seed=3).scores().score)

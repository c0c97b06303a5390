import random
from functools import partial

import numpy as np
import pytest
from helpers import predicted, scaled
from imblearn.over_sampling import SMOTE
from sklearn import ensemble
from sklearn.feature_selection import SelectKBest, mutual_info_classif
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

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

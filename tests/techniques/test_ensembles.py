import numpy as np
import pytest
from helpers import logistic, run, z
from scipy import stats
from sklearn.metrics import matthews_corrcoef, recall_score
from sklearn.naive_bayes import GaussianNB

import defecteval as de
from defecteval.learners import C45Classifier, ForestClassifier


def test_koshgoftaar08(sides):
    train, test = sides
    train = train.replace(y=train.y | (train.release == 0))
    votes = [C45Classifier().fit(train.X[train.release == r], train.y[train.release == r]) for r in range(6)]
    expected = np.mean([tree.predict(test.X) for tree in votes], axis=0)
    scores, flagged = run("Koshgoftaar08", train, test)
    assert scores == pytest.approx(expected) and (flagged == (expected >= 0.5)).all()


def test_a_release_model_is_shared_only_by_equal_learners(sides):
    train, test = sides
    for C in (1e-3, 10.0, 1e-3):
        own = [train.take(train.release == r) for r in range(6)]
        votes = [de.learners.LogisticClassifier(C).fit(each.X, each.y).predict(test.X) for each in own]
        learner = de.Technique(de.treatments.Impute(), de.learners.LogisticClassifier(C))
        assert run(de.technique("Koshgoftaar08", learner), train, test)[0] == pytest.approx(np.mean(votes, 0))


def test_uchigaki12(sides):
    train, test = sides
    scores, weights = [], []
    for theirs, ours in zip(z(train.X).T[:, :, None], z(test.X).T[:, :, None], strict=True):
        model = logistic().fit(theirs, train.y)
        weights.append(max(matthews_corrcoef(train.y, model.predict(theirs)), 0))
        scores.append(model.predict_proba(ours)[:, 1])
    assert run("Uchigaki12", train, test)[0] == pytest.approx(np.average(scores, 0, weights), abs=1e-5)


@pytest.mark.parametrize("learner", [GaussianNB(), ForestClassifier(20, random_state=0)])
def test_bellwether(learner, sides):
    train, test = sides
    projects = {name: train.take(train.project == name) for name in train.projects}

    def median_g(source):
        learner.fit(projects[source].X, projects[source].y)
        others = [own for name, own in projects.items() if name != source]
        return np.median(
            [stats.hmean(recall_score(own.y, learner.predict(own.X), average=None)) for own in others]
        )

    best = projects[max(projects, key=median_g)]
    expected = learner.fit(best.X, best.y).predict_proba(test.X)[:, 1]
    assert run(de.technique("Bellwether", learner), train, test)[0] == pytest.approx(expected)


def test_koshgoftaar08_flags_what_the_benchmark_published(benchmark):
    splits, published = benchmark
    ours = de.evaluate(splits, {"K": de.technique("Koshgoftaar08")}, measures=["recall", "precision"])
    both = ours.merge(published.query("approach == 'Koshgoftaar08' and learner == 'DT'"), on="test_release")
    assert len(both) == 62
    assert both[["recall_x", "precision_x"]].fillna(0).values == pytest.approx(
        both[["recall_y", "precision_y"]].fillna(0).values, abs=1e-4
    )


@pytest.mark.parametrize("name", ["Koshgoftaar08", "Bellwether"])
def test_work_that_training_sets_share_is_never_mistaken_for_other_work(name, sides):
    class Unshared(ForestClassifier):
        pass

    train, test = sides
    weights = np.random.default_rng(0).integers(1, 9, len(train)).astype(float)
    cases = [(train, 0), (train, 1), (train.replace(y=~train.y), 0), (train.replace(weights=weights), 0)]
    seen = set()
    for rows, seed in cases * 2:
        shared, alone = (
            de.technique(name, forest(5, random_state=seed)).fit(rows).predict(test)
            for forest in (ForestClassifier, Unshared)
        )
        assert shared == pytest.approx(alone)
        seen.add(shared.tobytes())
    assert len(seen) == len(cases)


@pytest.mark.parametrize("name", ["Bellwether", "CLAMI"])
def test_a_learners_own_order_for_effort_is_kept(name, splits):
    class Ordered(de.BaseTechnique):
        def predict(self, test):
            self.risk_ = test.size
            return np.full(len(test), 0.3)

    techniques = {"t": de.technique(name, learner=Ordered()), "size": de.technique("ManualDown")}
    assert de.evaluate(splits, techniques, measures=["popt"]).popt.nunique() == 1

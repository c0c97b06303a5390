from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import lognorm
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier

import defecteval as de
from defecteval.techniques.learner import trained

DAY = np.timedelta64(86_400, "s")
MOMENT = np.datetime64("2012-01-01", "ns")
WAIT = lognorm(1.2, scale=90)


def commits(seed, n=12_000, days=730):
    """Training rows as known at the moment, and their true probabilities. `counter` is a clock."""
    rng = np.random.default_rng(seed)
    age, logs = np.sort(rng.uniform(0, days, n))[::-1], rng.uniform(0, 5, (n, 2))
    p = expit(0.9 * logs[:, 0] - 0.4 * logs[:, 1] - 2.2)
    wait = WAIT.rvs(n, random_state=rng)
    y, date = (rng.random(n) < p) & (wait < age), MOMENT - age * DAY
    X = np.column_stack([np.expm1(logs), np.arange(n) * rng.uniform(0.7, 1, n)])
    known = np.where(y, date + wait.clip(max=days) * DAY, np.datetime64("NaT"))
    return de.data.Training(
        X=X, metrics=("exp", "b", "counter"), y=y, date=date, known=known, moment=MOMENT
    ), p


@pytest.mark.parametrize("seed", range(3))
def test_the_share_known_is_the_distribution_of_the_wait_where_a_histogram_is_not(seed):
    train, _ = commits(seed)
    age = (MOMENT - train.date) / DAY
    seen = np.sort((train.known - train.date)[train.y] / DAY)
    assert abs(de.techniques.share_known(train) - WAIT.cdf(age)).max() < 0.07
    assert abs(seen.searchsorted(age) / len(seen) - WAIT.cdf(age)).max() > 0.1


@pytest.mark.parametrize("seed", range(3))
def test_it_recovers_the_true_probabilities(seed):
    (train, _), (test, p) = commits(seed), commits(seed + 10, n=2000)
    plain, corrected = (
        trained(de.technique(name), train).predict(test.unlabelled())
        for name in ("Logistic", "DelayCorrected")
    )
    assert abs(corrected - p).mean() < 0.025 < 0.035 < abs(plain - p).mean()


@pytest.mark.parametrize(
    "learner", [de.technique("Forest"), de.technique("Boosting"), KNeighborsClassifier(50)]
)
def test_any_learner_gets_the_prevalence_right_on_the_next_commits(learner):
    (train, _), (test, p) = commits(0, n=5000), commits(1, n=2000)
    test = test.replace(X=test.X + np.array([0, 0, 5000])).unlabelled()
    model = trained(de.technique("DelayCorrected", learner=learner), train)
    assert model.predict(test).mean() == pytest.approx(p.mean(), abs=0.04)
    assert trained(learner, train).predict(test).mean() < p.mean() / 2
    assert model.chosen_ == {"clocks": "counter"}  # by its values: `exp` is none here


@pytest.mark.parametrize("learner", [de.technique("Logistic"), KNeighborsClassifier(51)])
def test_the_order_of_the_rows_does_not_matter(learner):
    train, _ = commits(0, n=5000)
    technique = de.techniques.DelayCorrected(learner, random_state=0)
    shuffled = train.take(np.random.default_rng(0).permutation(len(train)))
    first, second = (trained(technique, rows).predict(train.unlabelled()) for rows in (train, shuffled))
    np.testing.assert_allclose(first, second, atol=1e-7)


def test_fixes_after_the_moment_change_nothing():
    corpus = de.simulate_commits(n_projects=1, n_commits=1500, years=3)
    moment = de.splits.time_aware(corpus)[1].moment.to_datetime64()
    later = corpus.map(lambda r: replace(r, known=np.where(r.known > moment, r.known + 20 * DAY, r.known)))
    first, second = (
        de.predict(de.splits.time_aware(each)[1:2], {"it": de.technique("DelayCorrected")}, cache=False)
        for each in (corpus, later)
    )
    np.testing.assert_array_equal(first.runs[0].scored.score, second.runs[0].scored.score)


def test_on_final_labels_it_is_the_plain_learner():
    splits = de.splits.time_aware(
        de.simulate_commits(n_projects=1, n_commits=800, years=3), labels="hindsight"
    )
    results = de.evaluate(splits, {name: de.technique(name) for name in ("Logistic", "DelayCorrected")})
    values = de.stats.side_by_side(results, "auc")
    assert len(values) and values.Logistic.equals(values.DelayCorrected)


def test_a_regressor_is_refused():
    with pytest.raises(de.InputError, match="needs a classifier"):
        trained(de.technique("DelayCorrected", learner=LinearRegression()), commits(0, n=200)[0])


def test_a_wait_that_leaves_no_rows_is_a_listed_skip(small):
    class Nothing(de.treatments.Treatment):
        def prepare(self, train):
            return train.take(slice(0))

    techniques = {"it": de.Technique(Nothing(), de.technique("Boosting")), "Size": de.technique("Size")}
    results = de.evaluate(de.splits.next_version(small), techniques)
    assert set(de.skipped(results).query("technique == 'it'").reason) == {"Nothing leaves no training rows"}

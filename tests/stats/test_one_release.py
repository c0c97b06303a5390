"""With a single release, `compare` and the audit take the same evidence from its modules."""

import numpy as np
import pandas as pd
import pytest
from helpers import named

import defecteval as de
from defecteval import stats


@pytest.fixture(scope="module")
def corpus():
    return de.simulate(n_projects=1, n_releases=3, n_modules=400)


@pytest.mark.parametrize(
    "scheme", [de.splits.next_version, lambda corpus: de.splits.k_fold(corpus, repeats=2)]
)
def test_compare_says_what_the_audit_says(scheme, corpus):
    results, scores = de.evaluate(scheme(corpus), named(["Logistic", "C45"]), keep_scores=True, cache=False)
    last = corpus.releases[-1].name
    results, audit = results[results.test_release == last], de.audit(scores[scores.test_release == last])
    ours, theirs = stats.compare(results, "auc", against="Logistic").iloc[0], audit.comparisons.iloc[0]
    assert (ours.verdict, ours.test) == (theirs.verdict, theirs.test) == ("worse", "DeLong")
    assert [ours.low, ours.high, ours.p] == pytest.approx([theirs.low, theirs.high, theirs.p])
    assert stats.summary(results, "auc").low.tolist() == pytest.approx(audit.summary.auc_low.tolist())


def test_a_stored_table_gets_a_cautious_test_that_says_so(corpus, tmp_path):
    results = de.evaluate(de.splits.next_version(corpus)[:1], named(["Logistic", "ManualUp"]), cache=False)
    results.to_parquet(tmp_path / "results.parquet")
    found = stats.compare(pd.read_parquet(tmp_path / "results.parquet"), "auc").iloc[0]
    assert (found.verdict, found.test) == ("better", "over modules, unpaired")


@pytest.mark.parametrize("measure", ["auc", "mcc_top_20", "popt"])
def test_two_equally_good_models_are_seldom_told_apart(measure):
    claims = []
    for seed in range(100):
        rng = np.random.default_rng(seed)
        risk, size = rng.normal(size=200), np.ceil(rng.lognormal(4, 1, 200))
        y = rng.logistic(size=200) < risk - 1
        scored = [de.metrics.Scored(y, 1 / (1 + np.exp(-risk - rng.normal(size=200))), size) for _ in "ab"]
        labels = pd.DataFrame({"technique": ["a", "b"], "test_project": "p", "test_release": "r"})
        runs = [de.data.Run(each, np.arange(200), None) for each in scored]
        results = de.measure(de.data.Predictions(labels, runs, np.arange(2)), [measure], cache=False)
        claims.append(stats.compare(results).outcome[0] != "tie")
    assert np.mean(claims) <= 0.11  # three standard errors above 0.05


def large_release(seed, n=21_000):
    """Two equally good models, where one module in fifty is defective."""
    rng = np.random.default_rng(seed)
    risk = rng.normal(size=n)
    table = pd.DataFrame({"bug": rng.random(n) < 0.02 * np.exp(risk / 2), "loc": rng.integers(5, 900, n)})
    return table.assign(**{name: 1 / (1 + np.exp(2 - risk - 2 * rng.normal(size=n))) for name in "ab"})


def test_a_large_release_with_rare_defects_can_be_audited():
    tests = de.audit(large_release(0)).against_size
    assert len(tests) == 6 and (tests.low < tests.difference).all()


def test_on_a_large_release_intervals_follow_each_models_own_value():
    measures = ["ifa", "mcc_top_20", "popt", "f1"]
    each = pd.concat(stats.compare(de.measure(large_release(n), measures, cache=False)) for n in range(20))
    by_measure = each.assign(error=(each.high - each.low) / 3.92).groupby("measure")
    assert (by_measure.error.mean() / by_measure.difference.std()).between(0.7, 3).all()
    assert (each.outcome != "tie").mean() <= 0.05

import numpy as np
import pandas as pd
import pytest
from scipy import stats as scipy

import defecteval as de
from defecteval.stats.sampling import sampling_variance


def test_two_similar_releases_give_no_narrower_interval_than_their_modules_allow():
    rng = np.random.default_rng(0)
    y, score = np.arange(200) < 50, rng.normal(size=200) + (np.arange(200) < 50)
    table = pd.DataFrame({"bug": y, "score": scipy.norm.cdf(score)})
    twice = pd.concat([table.assign(release="1"), table.assign(release="2")])
    found, alone = de.audit(twice).summary.iloc[0], de.metrics.auc_interval(y, score)
    assert found.auc_high - found.auc_low == pytest.approx((alone.high - alone.low) / 2**0.5, rel=0.1)


@pytest.mark.parametrize(
    "measure",
    ["auc", "mcc", "f1", "g", "recall", "f1_top_20", "mcc_top_20", "popt", "ce_20", "recall_at_20", "ifa"],
)
def test_the_sampling_variance_is_about_that_of_fresh_modules_or_more(measure):
    rng, rows = np.random.default_rng(0), []
    for number in range(400):
        size = np.ceil(rng.lognormal(4, 1, 300))
        risk = scipy.norm.cdf(0.5 * np.log(size) - 2.9 + 0.6 * rng.normal(size=300))
        y = rng.random(300) < risk
        rows.append(
            ("t", "p", number, *de.metrics.confusion(y, risk), de.metrics.measure(measure, y, risk, size))
        )
    results = pd.DataFrame(
        rows, columns=["technique", "test_project", "test_release", "tp", "fn", "tn", "fp", measure]
    )
    ratio = np.sqrt(sampling_variance(results, measure).mean()) / results[measure].std()
    assert 0.85 < ratio < (2.2 if "sizes" in de.metrics.lookup(measure).needs else 1.25)

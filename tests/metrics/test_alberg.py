import numpy as np
import pytest
from sklearn import metrics as sk

import defecteval as de


@pytest.mark.parametrize("seed", range(10))
def test_top_shares_are_the_mean_over_all_orders_of_the_ties(seed):
    rng = np.random.default_rng(seed)
    y, score = rng.random(40) < 0.4, rng.random(40)
    flagged = score > np.sort(score)[-11]
    for name, theirs in {
        "recall": sk.recall_score,
        "precision": sk.precision_score,
        "f1": sk.f1_score,
        "mcc": sk.matthews_corrcoef,
    }.items():
        assert de.metrics.measure(f"{name}_top_25", y, score) == pytest.approx(theirs(y, flagged))
    tied = score.round(1)
    hits = [y[np.lexsort((rng.random(40), tied))[-10:]].sum() for _ in range(3000)]
    assert de.metrics.measure("precision_top_25", y, tied) == pytest.approx(np.mean(hits) / 10, abs=0.005)

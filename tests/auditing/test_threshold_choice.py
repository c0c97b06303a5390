import numpy as np
import pandas as pd
import pytest
from helpers import simulated

import defecteval as de


@pytest.mark.parametrize("miss", [1, 3, 9])
def test_calibrated_scores_get_the_threshold_of_theory(miss):
    table = simulated(0, rows=100_000)[["bug", "true"]]
    choice = de.audit(table, miss=miss).thresholds["true"]
    assert choice.threshold == pytest.approx(1 / (1 + miss), abs=0.04)
    flagged = table.true > choice.threshold
    plain = ((flagged & table.bug).sum() - (flagged & ~table.bug).sum() / miss) / len(table)
    assert choice.curve.max() == pytest.approx(plain) and choice.benefit["model"] == pytest.approx(
        plain, abs=0.002
    )
    assert choice.benefit["all"] == pytest.approx(table.bug.mean() - (1 - table.bug.mean()) / miss)


def test_a_threshold_is_judged_on_rows_that_did_not_choose_it_and_never_by_the_future():
    # The best cut is 0.2 in the first release and 0.7 in the second, which the first's would flag whole.
    table = pd.DataFrame(
        {"release": np.repeat(["1", "2"], 40), "bug": [0, 1] * 40, "p": [0.2, 0.3] * 20 + [0.7, 0.8] * 20}
    )
    dated = de.audit(table.assign(date=np.repeat(["2001-01-01", "2002-01-01"], 40)), miss=1).thresholds["p"]
    assert (dated.judged_on, dated.benefit["model"], dated.curve.max()) == ("later releases", 0, 0.25)
    assert de.audit(table, miss=1).thresholds["p"].benefit["model"] == 0
    noise = [
        de.audit(simulated(seed, rows=60)[["bug", "noise0"]], miss=2).thresholds["noise0"]
        for seed in range(30)
    ]
    assert np.mean([each.curve.max() - each.benefit["model"] for each in noise]) > 0.02

import pandas as pd
import pytest
from helpers import from_r, r_case
from simulations.r_cases import CASES

import defecteval as de
from defecteval import metrics as m


@pytest.mark.filterwarnings("ignore::defecteval.errors.UndefinedMeasureWarning")
def test_auc_and_delong_equal_proc(r_cases, reference):
    for row in pd.read_csv(reference / "r" / "auc.csv").itertuples():
        release, r = r_cases[row.dataset]
        expected = (row.auc, row.ci95_lo, row.ci95_hi, row.delong_var)
        assert de.metrics.auc_interval(release.y, r[row.score]) == pytest.approx(
            expected, abs=1e-10, nan_ok=True
        )
    for row in pd.read_csv(reference / "r" / "delong.csv").itertuples():
        release, r = r_cases[row.dataset]
        assert de.metrics.delong_test(release.y, r[row.a], r[row.b])[1:] == pytest.approx(
            (row.z, row.p), abs=1e-10
        )


def test_hosmers_labels():
    labels = ["worse than random", "random", "poor", "acceptable", "excellent", "outstanding"]
    assert list(map(m.hosmer_label, [0.4, 0.5, 0.69, 0.7, 0.8, 0.9])) == labels


@pytest.mark.filterwarnings("ignore::defecteval.errors.UndefinedMeasureWarning")
@pytest.mark.parametrize("case", CASES)
def test_auc_and_delong_equal_proc_on_simulated_releases(case):
    _, y, r = r_case(case)
    aucs, tests = from_r("auc", case), from_r("delong", case)
    assert len(aucs) == len(tests) == 3
    for row in aucs.itertuples():
        expected = (row.auc, row.ci95_lo, row.ci95_hi, row.delong_var)
        assert de.metrics.auc_interval(y, r[row.score]) == pytest.approx(expected, abs=1e-10)
    for row in tests.itertuples():
        assert de.metrics.delong_test(y, r[row.a], r[row.b])[1:] == pytest.approx((row.z, row.p), abs=1e-10)

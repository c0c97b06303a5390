import numpy as np
import pytest
import statsmodels.formula.api as smf
from helpers import simulated
from scipy.special import expit

import defecteval as de
from defecteval.auditing import verdict


@pytest.mark.parametrize(("fading", "answer"), [(0, "Yes"), (0.7, "No: it gets worse")])
def test_a_decline_over_time_is_found_within_projects(fading, answer):
    table, rng = simulated(0, 3, 4000)[["project", "bug", "true"]], np.random.default_rng(1)
    year = rng.integers(0, 8, len(table))
    table["true"] = expit(
        np.log(table.true / (1 - table.true))
        + (fading * year + 2 * table.project) * rng.normal(size=len(table))
    )
    audit = de.audit(
        table.assign(release=year, date=[f"{2000 + each}-01-01" for each in year + 5 * table.project])
    )
    assert verdict.answers(audit)["time"].short.startswith(answer)
    releases = audit.releases.assign(year=audit.releases.date.dt.year)
    theirs, ours = smf.ols("auc ~ year + C(project)", releases).fit(), verdict.over_time(audit, "true")
    assert [ours[key] for key in ("per_year", "low", "high")] == pytest.approx(
        [theirs.params.year, *theirs.conf_int().loc["year"]], abs=1e-4
    )

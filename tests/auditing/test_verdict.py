"""The audit's four answers, on simulated files whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from helpers import simulated
from scipy.special import expit
from simulations import error_rates
from sklearn.metrics import roc_auc_score

import defecteval as de
from defecteval.auditing import verdict


@pytest.mark.parametrize("projects", [1, 7])
def test_the_truly_best_model_is_named_and_beats_size(projects):
    audits = [de.audit(simulated(seed, projects, 500 if projects == 1 else 150)) for seed in range(8)]
    assert all(audit.ranked[0] == "true" and verdict.lead_is_established(audit) for audit in audits)
    assert all(
        audit.against_size.set_index(["model", "measure"]).verdict["true", "auc"] == "better"
        for audit in audits
    )
    assert all(verdict.answers(audit)["threshold"].short.startswith("Flag above") for audit in audits)


@pytest.mark.parametrize("projects", [1, 4])
def test_noise_is_rarely_called_better_than_anything(projects):
    # Size is useless here, which is the hardest case. `make bench ONLY=error_rates` measures the rates closely.
    claims = pd.DataFrame(error_rates.false_claims(seed, projects) for seed in range(30))
    assert (claims.sum() <= 4).all(), claims.sum()


def test_it_says_so_when_size_beats_every_model():
    table = simulated(0, 6, size_matters=4).drop(columns=["true", "weak"])
    found = de.audit(table.assign(blurred=expit(np.log(table["loc"]) - 4 + 6 * table.noise0 - 3))).to_dict()
    assert found["answers"]["size"]["short"].startswith("No: size is better")
    assert "ManualDown" not in found["models"]
    by_size = [roc_auc_score(part.bug, part["loc"]) for _, part in table.groupby("project")]
    assert found["baselines"]["ManualDown"]["auc"] == pytest.approx(np.mean(by_size))

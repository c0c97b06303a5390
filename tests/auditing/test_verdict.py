"""The audit's four answers, on simulated files whose truth is known."""

import re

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


def test_a_copy_that_lacks_the_hard_rows_is_not_the_best():
    table = simulated(0)[["bug", "true"]].rename(columns={"true": "score"}).assign(file=lambda t: t.index)
    easy = table[(table.bug > 0) == (table.score > 0.3)]
    audit = de.audit(pd.concat([table.assign(model="whole"), easy.assign(model="part")]))
    assert audit.summary.auc.nunique() == 1 and f"Only the {len(easy)} of {len(table)} rows" in repr(audit)
    with pytest.raises(de.InputError, match="different numbers of rows"):
        de.audit(pd.concat([table.assign(model="whole"), easy.assign(model="part")]).drop(columns="file"))


def test_the_threshold_is_on_the_scale_of_the_scores():
    table = simulated(0, 4)[["project", "bug", "true"]]
    t = de.audit(table).thresholds["true"].threshold
    cases = {
        f"above a logit of {np.log(t / (1 - t)):.2f}".rstrip("0"): (
            np.log(table.true / (1 - table.true)),
            {"scores": "logit"},
        ),
        f"above a score of {100 * t:.0f}%": (100 * table.true, {"scores": "percent"}),
        f"below a probability of {1 - t:.2g}": (1 - table.true, {"risky": "low"}),
    }
    for words, (scores, options) in cases.items():
        assert f"Flag {words}" in repr(de.audit(table.assign(true=scores), **options))
    # The same order within each project, on scales that have nothing in common.
    ranked, scaled = (
        table.assign(true=table.true * factor) for factor in (100, 100.0 ** table.project.factorize()[0])
    )
    short, other = (
        verdict.answers(de.audit(each, scores="ranking"))["threshold"].short for each in (ranked, scaled)
    )
    assert short == other and re.fullmatch(r"Flag the riskiest \d+% of each release\.", short)


def test_equal_sizes_cannot_be_beaten():
    assert verdict.answers(de.audit(simulated(0).assign(loc=50)))["size"][1:] == (
        "This file cannot tell.",
        "All are alike in size.",
    )


def test_the_page_says_what_it_found_and_what_it_leaves_out(tmp_path):
    table = simulated(0).drop(columns="project").assign(fold=lambda t: t.index % 3)
    table = pd.concat(
        table.assign(seed=seed, release=name) for seed in (7, 8) for name in "abcdefghijklmnopqrstu"
    )
    table = table.assign(
        noise8=table.noise0 * table.weak, noise9=table.noise0 + table.weak - table.noise0 * table.weak
    )
    audit = de.audit(table[[*table.columns.drop("true"), "true"]], tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "2 seeds in 'seed': 7, 8" in verdict.opening(audit) and "3 folds in 'fold'" in verdict.opening(
        audit
    )
    assert (
        "in one of its runs (seed 7, fold" in page and f"It draws 4 of the {len(audit.kinds)} models" in page
    )
    assert page.partition("The first 60 of")[2].count(">true<") == 21


def test_the_audit_sets_a_model_against_size_and_churn_and_bounds_what_is_open():
    rng = np.random.default_rng(0)
    size, commits = rng.integers(1, 900, 3000), rng.poisson(rng.gamma(0.5, 4, 3000))
    y = rng.random(3000) < np.sqrt(size) * (commits + 1) / 400
    by_size = np.sqrt(size) / 130 + 0.03 * rng.random(3000)
    file = pd.DataFrame({"bug": y, "loc": size, "commits": commits, "prob": by_size})
    found = de.audit(file).to_dict()
    tests = pd.DataFrame(found["against_size"]).set_index(["against", "measure"])
    assert list(found["models"]) == ["prob"] and tests.verdict["SizeChurn", "auc"] == "worse"
    assert found["baselines"]["SizeChurn"]["auc"] == pytest.approx(
        de.metrics.auc(y, size * (commits + 1) ** 2)
    )
    assert found["models"]["prob"]["brier"] == pytest.approx(np.mean((by_size - y) ** 2))
    assert "may well be missed" in found["answers"]["size"]["reasons"]

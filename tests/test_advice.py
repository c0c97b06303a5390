"""The audit's four answers, on simulated files whose truth is known."""

import error_rates
import numpy as np
import pandas as pd
import plain_audit
import pytest
import statsmodels.formula.api as smf
import workloads
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import defecteval as de
from defecteval.auditing import verdict
from defecteval.auditing.figures import Figures


def simulated(seed, projects=1, rows=300, size_matters=1.0):
    """`true` is each module's real probability, `weak` sees it through noise, and the rest are noise alone."""
    rng = np.random.default_rng(seed)
    n = projects * rows
    size, hidden = rng.normal(size=(2, n))
    risk = size_matters * size + 1.5 * hidden - 1.2
    table = {"project": np.repeat(np.arange(projects), rows), "loc": np.ceil(np.exp(4 + size))}
    table |= {
        "bug": rng.random(n) < expit(risk),
        "true": expit(risk),
        "weak": expit(risk + 3 * rng.normal(size=n)),
    }
    return pd.DataFrame(table | {f"noise{number}": rng.random(n) for number in range(3)})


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


def test_the_share_of_thresholds_by_chance_is_that_of_shuffled_labels():
    table, rng = simulated(0), np.random.default_rng(0)
    for model in ("true", "noise0"):
        shuffled = [
            de.metrics.measure("threshold_share", rng.permutation(table.bug), table[model])
            for _ in range(600)
        ]
        assert de.audit(table).share_by_chance(model) == pytest.approx(np.mean(shuffled), abs=0.04)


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


def test_scores_for_lines_are_measured_within_each_file():
    rng = np.random.default_rng(0)
    of_file = np.repeat(rng.beta(0.5, 3, 80), 50)
    table = pd.DataFrame({"file": np.repeat(np.arange(80), 50), "line_number": np.tile(np.arange(50), 80)})
    table = table.assign(bug=rng.random(4000) < of_file, score=0.99 * of_file + 0.01 * rng.random(4000))
    found = de.audit(table).to_dict()
    files = [
        own.sort_values("score", ascending=False).bug.to_numpy()
        for _, own in table.groupby("file")
        if own.bug.any()
    ]
    expected = {
        "recall_at_20": np.mean([own[:10].sum() / own.sum() for own in files]),
        "ifa": np.mean([own.argmax() for own in files]),
    }
    assert {name: found["models"]["score"][name] for name in expected} == pytest.approx(expected)
    assert abs(found["models"]["score"]["auc"] - 0.5) < 0.05 < roc_auc_score(table.bug, table.score) - 0.7
    assert "not shown to beat chance" in found["answers"]["best"]["short"]


def test_answers_of_0_and_1_get_no_threshold_view():
    table = simulated(0)
    found = de.audit(table[["bug", "loc"]].assign(tool=(table.true > 0.4) * 1)).to_dict()
    assert [
        found["models"]["tool"][key] for key in ("threshold_share", "better_than_random", "chosen_threshold")
    ] == [None] * 3
    assert found["models"]["tool"]["mcc"] > 0.3 and "threshold" in found["needs"]


def test_the_order_of_the_rows_changes_no_answer():
    table = simulated(3).drop(columns="project")
    assert repr(de.audit(table)) == repr(de.audit(table.sample(frac=1, random_state=0)))


def test_every_model_that_the_verdict_names_is_drawn_however_long_its_name():
    table = simulated(0, 3).assign(date=lambda t: (2000 + t.index % 4).astype(str) + "-01-01")
    noisy = {
        f"a_model_with_a_name_of_forty_letters_{n:03}": (table.true + n / 9 * table.noise0) / (1 + n)
        for n in range(25)
    }
    audit = de.audit(table[["project", "date", "loc", "bug"]].assign(**noisy))
    named = [
        name
        for name in noisy
        if name in " ".join(answer.reasons for answer in verdict.answers(audit).values())
    ]
    assert len(named) == 2
    for _, name, figure, _ in Figures(audit):
        figure.draw_without_rendering()
        texts = [*figure.axes[0].get_yticklabels(), *figure.axes[0].lines]
        drawn = "".join(getattr(each, "get_text", each.get_label)() for each in texts).replace("\n", "")
        assert all(model in drawn for model in named), name
        assert sum(ax.get_position().width for ax in figure.axes) > 0.5


def test_the_numbers_are_those_of_a_plain_script(tmp_path):
    path = workloads.write_predictions(2000, tmp_path / "p.csv")
    found, plain = de.audit(path).to_dict(), plain_audit.audit(path)
    for name, ours in (found["models"] | found["baselines"]).items():
        shared = ours.keys() & plain[name].keys() - {
            "mcc_top_20",
            "ifa",
        }  # the script breaks ties in its own way
        assert len(shared) >= 11
        assert {key: ours[key] for key in shared} == pytest.approx({key: plain[name][key] for key in shared})

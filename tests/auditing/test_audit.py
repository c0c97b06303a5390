import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from helpers import refusal, simulated
from scipy.special import logit
from simulations import plain_audit, workloads
from sklearn.metrics import matthews_corrcoef, roc_auc_score

import defecteval as de


def test_the_share_of_thresholds_by_chance_is_that_of_shuffled_labels():
    table, rng = simulated(0), np.random.default_rng(0)
    for model in ("true", "noise0"):
        shuffled = [
            de.metrics.measure("threshold_share", rng.permutation(table.bug), table[model])
            for _ in range(600)
        ]
        assert de.audit(table).share_by_chance(model) == pytest.approx(np.mean(shuffled), abs=0.04)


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
    assert "no evidence that score beats chance" in found["answers"]["best"]["short"]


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


def test_the_numbers_are_those_of_a_plain_script(tmp_path):
    path = workloads.write_predictions(2000, tmp_path / "p.csv")
    found, plain = de.audit(path).to_dict(), plain_audit.audit(path)
    size = found["baselines"].pop("Size")
    assert (size["auc"], size["popt"]) == pytest.approx(
        (plain["ManualDown"]["auc"], plain["ManualUp"]["popt"])
    )
    for name, ours in (found["models"] | found["baselines"]).items():
        shared = ours.keys() & plain[name].keys() - {
            "mcc_top_20",
            "ifa",
        }  # the script breaks ties in its own way
        assert len(shared) >= 11
        assert {key: ours[key] for key in shared} == pytest.approx({key: plain[name][key] for key in shared})


def long(wide):
    return wide.melt(wide.columns.drop(["good", "noisy"]), var_name="model", value_name="score")


def numbers(table, **options):
    return de.audit(table, **options).to_dict()


def test_json_holds_the_promised_numbers_and_imports_little(wide, tmp_path):
    wide.to_csv(tmp_path / "p.csv", sep=";", decimal=",", index=False)
    command = [sys.executable, "-X", "importtime", "-m", "defecteval", "audit", "p.csv", "--json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert not re.search(r"\| +(numba|matplotlib|papermill|sklearn)\b", done.stderr)
    good, curve = (
        json.loads(done.stdout)["models"]["good"],
        de.metrics.AlbergCurve(wide.bug, wide.good, wide["loc"]),
    )
    expected = {
        "auc": roc_auc_score(wide.bug > 0, wide.good),
        "mcc": matthews_corrcoef(wide.bug > 0, wide.good > 0.5),
    }
    expected |= {
        "popt": curve.popt(),
        "ce_20": curve.ce(),
        "recall_at_20": curve.recall_at(),
        "ifa": curve.ifa(),
    }
    assert {name: good[name] for name in expected} == pytest.approx(expected)
    assert good["better_than_random"] == pytest.approx(de.metrics.better_than_random(wide.bug, wide.good))
    assert (good["auc_low"], good["auc_high"]) == pytest.approx(
        de.metrics.auc_interval(wide.bug, wide.good)[1:3]
    )
    assert [path.name for path in tmp_path.iterdir()] == ["p.csv"]


def test_long_form_pairs_by_module_not_by_row(wide):
    shuffled = numbers(long(wide).sample(frac=1, random_state=0))
    assert shuffled["comparisons"][0]["p"] == pytest.approx(
        de.metrics.delong_test(wide.bug, wide.noisy, wide.good).p
    )
    assert shuffled["models"]["good"]["popt"] == numbers(wide)["models"]["good"]["popt"]
    assert "module column" in numbers(long(wide).drop(columns="file"))["needs"]["comparison"]
    assert "that every model scored" in numbers(long(wide)[5:])["notes"][0]
    with pytest.raises(de.InputError, match="different truths"):
        numbers(long(wide).assign(bug=lambda t: t.bug.sample(frac=1, random_state=0).to_numpy()))


def test_releases_are_measured_alone_unless_pooling_is_asked_for():
    # Useless within each release, but the scores tell the two releases' prevalences apart.
    table = pd.DataFrame(
        {
            "release": ["1.1"] * 10 + ["1.10"] * 10,
            "bug": [1] + [0] * 10 + [1] * 9,
            "score": [0.1] * 10 + [0.9] * 10,
        }
    )
    assert numbers(table)["models"]["score"]["auc"] == 0.5
    assert numbers(table, pool=True)["models"]["score"]["auc"] == pytest.approx(0.9)


def test_seeds_and_folds_give_a_spread_and_no_false_confidence(wide):
    one = wide.drop(columns="noisy")
    single, repeated = (
        numbers(t)["models"]["good"] for t in (one, pd.concat([one.assign(seed=seed) for seed in range(9)]))
    )
    assert (repeated["auc_low"], repeated["auc_sd"]["seeds"]) == pytest.approx((single["auc_low"], 0))
    folded = one.assign(fold=np.arange(240) % 3)
    by_fold = [roc_auc_score(part.bug > 0, part.good) for _, part in folded.groupby("fold")]
    found = numbers(folded)["models"]
    assert list(found) == ["good"]
    assert (found["good"]["auc"], found["good"]["auc_sd"]["folds"]) == pytest.approx(
        (np.mean(by_fold), np.std(by_fold, ddof=1))
    )
    assert numbers(one.assign(fold=range(240)))["models"]["good"]["auc"] == single["auc"]


def test_better_than_random_of_several_releases_is_that_of_most():
    cases = {"a": (0.1, 0.5), "b": (0.3, 0.7), "c": (0.6, 0.9)}
    table = pd.DataFrame(
        [(name, bug, own[bug]) for name, own in cases.items() for bug in (0, 1)],
        columns=["release", "bug", "score"],
    )
    assert numbers(table)["models"]["score"]["better_than_random"] == [[0.3, 0.5], [0.6, 0.7]]


def test_scores_that_are_no_probabilities(wide):
    table, expected = (
        wide.assign(good=logit(wide.good)).drop(columns="noisy"),
        numbers(wide)["models"]["good"],
    )
    unknown, as_logits, as_ranking = (numbers(table, scores=kind) for kind in (None, "logit", "ranking"))
    assert unknown["models"]["good"]["auc"] == expected["auc"] and "--scores" in unknown["needs"]["effort"]
    assert [unknown["models"]["good"][name] for name in ("mcc", "popt", "better_than_random")] == [None] * 3
    assert [as_logits["models"]["good"][name] for name in ("mcc", "popt")] == pytest.approx(
        [expected["mcc"], expected["popt"]]
    )
    assert (
        as_ranking["models"]["good"]["popt"]
        == de.metrics.AlbergCurve(wide.bug, wide.good, wide["loc"], ranking=True).popt()
    )
    assert numbers(wide, threshold=0.3)["models"]["good"]["mcc"] == pytest.approx(
        matthews_corrcoef(wide.bug > 0, wide.good > 0.3)
    )


def test_only_scores_become_models(wide):
    table = wide.assign(
        wmc=np.arange(240) % 17, prob_clean=1 - wide.good, is_buggy=wide.bug > 0, row=range(240)
    )
    assert list(numbers(table)["models"]) == ["good", "noisy"]
    assert list(numbers(table, score=["WMC"])["models"]) == ["wmc"]
    with pytest.raises(de.InputError, match="row 3, column 'good'.*missing"):
        numbers(wide.assign(good=wide.good.mask(wide.index == 2)))


def test_the_files_of_other_tools(wide):
    y, p, words = wide.bug > 0, wide.good, {False: "1:false", True: "2:true"}
    layouts = {
        "Weka": {
            "inst#": wide.index,
            "actual": y.map(words),
            "predicted": (p > 0.5).map(words),
            "prediction": np.maximum(p, 1 - p),
        },
        "caret": {
            "pred": np.where(p > 0.5, "buggy", "clean"),
            "obs": np.where(y, "buggy", "clean"),
            "buggy": p,
            "clean": 1 - p,
        },
        "tidymodels": {
            "id": "Fold1",
            ".pred_no": 1 - p,
            ".pred_yes": p,
            "defective": np.where(y, "yes", "no"),
        },
        "scikit-learn": {"y_true": y * 1, "y_pred": (p > 0.5) * 1, "y_prob": p},
    }
    for columns in layouts.values():
        (found,) = numbers(pd.DataFrame(columns))["models"].values()
        assert (found["auc"], found["mcc"]) == pytest.approx(
            (roc_auc_score(y, p), matthews_corrcoef(y, p > 0.5))
        )
    assert numbers(wide.assign(good=100 * p), scores="percent")["models"]["good"]["mcc"] == found["mcc"]


def test_models_under_an_unknown_heading_are_never_pooled(wide):
    table = long(wide).rename(columns={"model": "who"})
    with pytest.raises(de.InputError, match="more than once.*--model"):
        numbers(table)
    assert list(numbers(table, model="who")["models"]) == ["good", "noisy"]


def test_one_class_gives_nulls(wide):
    found = numbers(wide.assign(bug=0))["models"]["good"]
    assert [found[name] for name in ("auc", "mcc", "better_than_random", "popt", "ifa")] == [None] * 5


def test_it_reads_the_scores_that_evaluate_keeps(small):
    techniques = {name: de.technique(name) for name in ("Logistic", "ManualDown")}
    results, scores = de.evaluate(
        de.splits.time_aware(small, "II", bucket="1Y"),
        techniques,
        measures=["auc", "mcc", "popt"],
        keep_scores=True,
    )
    expected = de.stats.release_means(results).groupby("technique")[["auc", "mcc", "popt"]].mean()
    audit = de.audit(scores)
    assert audit.summary.loc[expected.index, expected.columns].to_numpy() == pytest.approx(
        expected.to_numpy()
    )
    assert audit.to_dict()["needs"] == {}


def test_repeated_resamples_are_no_new_evidence_and_stacked_settings_are_refused(table):
    once = pd.DataFrame({"obs": table.bug > 0, "prob": table["loc"] / 901, "rowIndex": table.index})
    caret = pd.concat(
        once.assign(Resample=[f"Fold{n % 4}.Rep{rep}" for n in once.index], parameter="none")
        for rep in range(10)
    )
    tidy = pd.concat(
        once.assign(id=f"Repeat{rep}", id2=[f"Fold{n % 4}" for n in once.index]) for rep in range(10)
    )
    widths = [
        (each.auc_high - each.auc_low).item() for each in (de.audit(t).summary for t in (once, caret, tidy))
    ]
    assert widths == pytest.approx([widths[0]] * 3, rel=0.05)
    stacked = pd.concat(once.drop(columns="rowIndex").assign(mtry=n, prob=once.prob**n) for n in (2, 3))
    assert "'mtry'" in refusal(de.audit, stacked) and len(de.audit(stacked, model="mtry").summary) == 2


def test_four_rows_prove_nothing():
    found = de.audit(pd.DataFrame({"bug": [0, 1, 0, 1], "a": [0.1, 0.9, 0.2, 0.8]})).to_dict()
    assert found["against_chance"][0]["verdict"] == "unclear" and found["models"]["a"]["auc_low"] < 0.5

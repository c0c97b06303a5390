"""Each file of inputs/meanings/ gives what its expected.csv says, and so do other forms of the same kinds."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, refusal
from sklearn.metrics import roc_auc_score

import defecteval as de

FOLDER = ROOT / "tests" / "inputs" / "meanings"
AUCS = {
    "repeats-narrow-interval.csv": (0.639053, {}),
    "truth-derived-column.csv": (0.747222, {}),
    "probability-in-brackets.csv": (0.769444, {}),
    "file-score-on-each-line.csv": (0.65625, {}),
    "defective-names-the-column.csv": (0.822222, {"defective": "X1"}),
    "one-model-twice.csv": (0.710556, {}),
    "starred-probability.csv": (0.6525, {}),
    "clean-in-the-name.csv": (0.969076, {}),
}
ASKED = {
    "clean-class-probability.csv": (0.736667, {}),
    "rank-one-is-riskiest.csv": (0.92295, {"scores": "ranking"}),
    "ids-restart-in-each-fold.csv": (0.719531, {}),
}
METRICS = {
    "release-column-missed.csv": ("loc cbo", {}),
    "unix-time-as-metric.csv": ("la ld", {}),
    "label-true-or-empty.csv": ("la ld", {}),
    "ignore-drops-lookalike.csv": ("loc cbo lcom", {"ignore": "lcom*"}),
    "metric-named-like-row-number.csv": ("loc cbo inst", {}),
    "period-number-as-metric.csv": ("la ld", {}),
    "tool-date-refused.csv": ("la ld", {}),
}
OTHERS = ["version-inside-name", "real-metrics-refused-singly.csv", "szz-fix-not-in-table.json"]


def advice(message, option=r"\w+"):
    """The first option that a refusal proposes, as a keyword."""
    name, value = re.search(rf"--({option}) ('[^']*'|\S+?)(?=[ ;]|\.?$|, )", message).groups()
    (value,) = shlex.split(value)
    return {name: value.split(",") if name in ("ignore", "keep") else value}


def test_every_listed_file_has_a_test():
    assert set(pd.read_csv(FOLDER / "expected.csv").file) == {*AUCS, *ASKED, *METRICS, *OTHERS}


@pytest.mark.parametrize("name", [*AUCS, *ASKED])
def test_one_model_with_its_auc(name):
    auc, options = (AUCS | ASKED)[name]
    if name in ASKED:
        options = options | advice(refusal(de.audit, FOLDER / name, **options))
    assert de.audit(FOLDER / name, **options).summary.auc.tolist() == pytest.approx([auc], abs=1e-6)


@pytest.mark.parametrize("name", METRICS)
def test_the_metrics(name):
    metrics, options = METRICS[name]
    assert de.describe(FOLDER / name, **options)["metrics"] == metrics.split()


def test_the_details():
    assert list(map(len, de.load_corpus(FOLDER / "release-column-missed.csv"))) == [50] * 3
    assert de.load_corpus(FOLDER / "tool-date-refused.csv").releases[0].first_date == pd.Timestamp(
        "2015-12-15 20:08:44"
    )
    for options in ({}, {"defective": "True"}):
        assert de.describe(FOLDER / "label-true-or-empty.csv", **options)["defective"] == 30
    repeats = de.audit(FOLDER / "repeats-narrow-interval.csv")
    assert repeats.summary.auc_low.item() == pytest.approx(0.639 - 0.216, abs=1e-3)
    assert repeats.against_chance.verdict.item() == "unclear"


def test_projects_with_the_same_modules_are_one(table):
    corpus = de.load_corpus(FOLDER / "version-inside-name")
    assert corpus.projects == ["elm", "oak"] and len(corpus) == 4
    assert not de.splits.leaks(de.splits.herbold_method(corpus)).same_project.any()
    numbered = table.assign(file=[f"f{n % 200}" for n in range(400)], project=np.repeat(["oak", "elm"], 200))
    assert de.load_corpus(numbered).projects == ["elm", "oak"]
    assert de.load_corpus(numbered.assign(project=np.repeat(["ant-1.3", "ant-1.4"], 200))).projects == ["ant"]


def test_one_refusal_names_all_of_its_kind_and_its_advice_works(table, tmp_path):
    path = FOLDER / "real-metrics-refused-singly.csv"
    kept = advice(refusal(de.describe, path))["ignore"]
    assert (
        kept
        == ["num_conditions", "num_decisions", "num_filters"]
        == de.describe(path, keep=kept)["metrics"][1:]
    )
    for number, name in enumerate("ab"):
        columns = {"a": table.cbo, "b": table.cbo} | {name: table.bug > 0, "cbo": table.cbo + 50 * number}
        table.assign(**columns).to_csv(tmp_path / f"{name}-1.csv", index=False)
    assert de.load_corpus(tmp_path, **advice(refusal(de.load_corpus, tmp_path))).metrics == ("loc", "cbo")
    holed = table.astype(str).assign(w="1", z="2")
    holed.loc[3, ["w", "z"]] = "12b"
    assert re.search("'w'.*Nor can these be read: z", refusal(de.describe, holed))


def test_the_manuals_szz_recipe_calls_no_commit_clean_for_a_missing_fix(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "szz.json").write_bytes((FOLDER / "szz-fix-not-in-table.json").read_bytes())
    page = (ROOT / "docs" / "own-commits.md").read_text("utf-8")
    recipe = re.search(r"## From an SZZ tool.*?```python\n(.*?)```", page, re.S)[1]
    commits = pd.read_csv(FOLDER / "szz-commits.csv", index_col="commit_hash")
    with pytest.raises(AssertionError, match="not in the table") as stopped:
        exec(recipe, {"pd": pd, "commits": commits, "date": commits.author_date_unix_timestamp})
    assert commits.contains_bug.sum() == 8 and sum(name in str(stopped.value) for name in commits.index) == 3


def test_the_date_in_any_form_is_no_metric(table):
    dates = pd.Series(
        pd.Timestamp("2010") + pd.to_timedelta(np.random.default_rng(0).permutation(400) * 3, "D")
    )
    seconds = (dates - pd.Timestamp("1970")).dt.total_seconds()
    forms = {
        "a": dates.dt.strftime("%Y%m%d").astype(int),
        "b": dates.dt.year,
        "c": dates.rank(),
        "d": -dates.rank() // 50,
    }
    forms |= {"e": 1000 * seconds, "f": seconds + 86_400 * table.cbo}
    assert de.describe(table.assign(date=dates, **forms))["metrics"] == ["loc", "cbo"]


@pytest.mark.parametrize("has_ids", [True, False])
def test_a_column_that_groups_the_rows_is_used_or_asked_about(has_ids, table):
    table = table.assign(**{"file": [f"f{n % 100}" for n in range(400)]} if has_ids else {})
    group = np.repeat([3, 4, 5, 6], 100)
    assert len(de.load_corpus(table.assign(VERSION_ID=group))) == 4
    question = refusal(de.load_corpus, table.assign(snapshot=group))
    corpus = de.load_corpus(table.assign(snapshot=group), **advice(question))
    assert len(corpus) == 4 and corpus.metrics == ("loc", "cbo")


@pytest.mark.parametrize("has_ids", [True, False])
def test_repeated_cross_validation_is_asked_about_and_narrows_no_interval(has_ids, table):
    rng = np.random.default_rng(0)
    once = pd.DataFrame({"truth": table.bug > 0, **({"sample_id": table.index} if has_ids else {})})
    runs = [once.assign(prob=(table["loc"] / 901 + 0.01 * rng.random(400)) / 2, attempt=n) for n in range(5)]
    repeated = de.audit(pd.concat(runs), **advice(refusal(de.audit, pd.concat(runs)))).summary
    single = de.audit(runs[0]).summary
    assert (repeated.auc - repeated.auc_low).item() == pytest.approx(
        (single.auc - single.auc_low).item(), rel=0.05
    )


def test_a_project_may_be_called_train_ticket(table):
    scores = table.assign(dataset=np.resize(["train-ticket", "testng", "oak"], 400), score=table["loc"] / 901)
    assert len(de.audit(scores.drop(columns="cbo")).releases) == 3


@pytest.mark.parametrize("cell", ["[{0:.2f} {1:.2f}]", "tensor({1:.3f})", "p={1:.2f}"])
def test_a_score_that_cannot_be_read_stops_the_audit(cell, table):
    p = table["loc"] / 901
    file = pd.DataFrame(
        {"label": table.bug > 0, "out": [cell.format(1 - each, each) for each in p], "pred": p > 0.5}
    )
    assert "out looks like a score" in refusal(de.audit, file)


def test_each_model_can_have_its_own_risky_end(table):
    y, p = table.bug > 0, table.bug / 9 + table["loc"] / 1800
    file = pd.DataFrame({"bug": y, "good": p, "safety": 1 - (p + table.cbo / 300) / 2})
    assert advice(refusal(de.audit, file)) == {"risky": "safety=low"}
    expected = [roc_auc_score(y, p), roc_auc_score(y, -file.safety)]
    assert de.audit(file, risky="safety=low").summary.auc.tolist() == pytest.approx(expected)
    assert de.audit(file, risky="high").summary.auc.safety == pytest.approx(1 - expected[1])


def test_a_label_that_is_one_or_empty_is_asked_about(table):
    marked = table.assign(bug=np.where(table.bug > 0, "x", ""))
    assert de.describe(marked, **advice(refusal(de.describe, marked)))["defective"] == (table.bug > 0).sum()


def half_width(file, **options):
    summary = de.audit(file, **options).summary
    return (summary.auc - summary.auc_low).item()


@pytest.mark.parametrize("sizes", [[], ["loc"], ["size"]])
def test_shuffled_repeats_without_ids_narrow_no_interval_and_stratified_folds_do(sizes, table):
    once = table.assign(truth=table.bug > 0, prob=table["loc"] / 901, size=1)[["truth", "prob", *sizes]]
    repeats = pd.concat(once.sample(frac=1, random_state=n).assign(attempt=n) for n in range(5))
    assert half_width(repeats, fold="attempt") == pytest.approx(half_width(once), rel=0.01)
    dealt = once.sort_values("truth").assign(fold=np.arange(400) % 7).sample(frac=1, random_state=0)
    assert half_width(dealt) == pytest.approx(half_width(once), rel=0.1)


def test_a_separator_may_end_every_row_but_the_header(table, tmp_path):
    header, *rows = table.to_csv(index=False, sep=";").splitlines()
    (tmp_path / "a.csv").write_text("\n".join([header, *(f"{row};" for row in rows), ""]))
    assert de.describe(tmp_path / "a.csv") == de.describe(table)
